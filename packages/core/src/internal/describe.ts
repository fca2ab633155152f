export type * from '../describe/entries/explanation.js';
export * from '../describe/load-project.js';
export { MODULE_HEADER } from '../describe/build/write-module.js';
