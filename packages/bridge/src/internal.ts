// What the class2mcp packages share with each other. It carries no promise.
export { invalidHeaderAnnotation } from './connection/mirrored-arguments.js';
export * from './functions/findings.js';
export * from './functions/rules.js';
export { compileSchema } from './schema/compile.js';
