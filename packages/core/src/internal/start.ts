export { createRegistry } from '../call/create-registry.js';
export { startApp } from '../create-app.js';
