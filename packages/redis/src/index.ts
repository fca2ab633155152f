export { redisStore } from './redis-store.js';
export { redisTasks, type RedisTasksOptions } from './redis-tasks.js';
