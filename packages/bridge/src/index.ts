export { createBridge, getBridge } from './bridge.js';
export type { Lifecycle } from './config/lifecycle.js';
export type { ServerConfig } from './config/server-config.js';
export type { Bridge, BridgeOptions } from './contract.js';
export type { FunctionFormat } from './functions/rules.js';
export { toFunction } from './functions/to-function.js';
export * from './models/models.js';
export { createModel, createToolModel, type Model } from './parameters/create-model.js';
