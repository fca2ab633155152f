export * from '../describe/routes/controllers.js';
export type * from '../describe/routes/reader.js';
export * from '../integrations/nest/metadata.js';
export { joinPaths } from '../call/routes/path-pattern.js';
