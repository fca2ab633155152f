export * from '../catalog/routes/controllers.js';
export type * from '../catalog/routes/reader.js';
export * from '../routes/nest-metadata.js';
export { joinPaths } from '../routes/path-pattern.js';
