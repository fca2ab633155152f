export * from '../config/json-file.js';
export * from '../config/text-file.js';
