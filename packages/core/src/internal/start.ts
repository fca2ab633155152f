export { createRegistry } from '../call/create-registry.js';
export { startApp } from '../start-app.js';
