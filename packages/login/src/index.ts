export type { App, AppResponse, Credential, LoginOptions } from './options.js';
