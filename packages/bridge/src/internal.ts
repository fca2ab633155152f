// What the class2mcp packages share with each other. It carries no promise.
export * from './functions/findings.js';
export * from './functions/rules.js';
