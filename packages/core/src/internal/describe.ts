export type * from '../catalog/explain.js';
export * from '../catalog/load-project.js';
export { MODULE_HEADER } from '../catalog/write-module.js';
