export { login } from './login.js';
export type { AppResponse, LoginOptions } from './options.js';
