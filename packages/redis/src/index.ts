export { redisStore } from './redis-store.js';
export { redisTasks } from './redis-tasks.js';
