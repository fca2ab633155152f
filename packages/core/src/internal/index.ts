// What the class2mcp packages share with each other. It carries no promise.
export * from '../call/context.js';
export * from '../call/registry.js';
export type * from '../config/options.js';
export * from '../decorators/records.js';
export * from '../errors/nearest.js';
export * from '../errors/problem.js';
export * from '../errors/tool-error.js';
export * from '../model/catalog.js';
export * from '../model/json.js';
export type * from '../model/route.js';
export * from '../model/shape.js';
export type * from '../parsers/source.js';
export * from '../parsers/own-records.js';
