export * from '../config/json-file.js';
export { foldersUp } from '../config/manifest.js';
export * from '../config/text-file.js';
