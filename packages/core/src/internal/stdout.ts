export * from '../serve/stdio/stdout-guard.js';
