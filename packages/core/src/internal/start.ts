export { createRegistry } from '../call/create-registry.js';
export { sayDisabled, startApp } from '../create-app.js';
