export { login } from './login.js';
export type { App, AppResponse, Credential, LoginOptions } from './options.js';
