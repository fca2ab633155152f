export * from '../describe/config/json-file.js';
export { foldersUp } from '../describe/config/manifest.js';
export * from '../describe/config/text-file.js';
