// What the class2mcp packages share with each other. It carries no promise.
export * from '../api/context.js';
export * from '../call/registry.js';
export type * from '../api/options/options.js';
export * from '../api/decorators/records.js';
export * from '../api/errors/nearest.js';
export * from '../api/errors/problem.js';
export * from '../api/errors/tool-error.js';
export * from '../catalog/catalog.js';
export * from '../api/json.js';
export type * from '../catalog/route.js';
export * from '../catalog/shape.js';
export type * from '../describe/source.js';
export * from '../describe/plugins/own-records.js';
