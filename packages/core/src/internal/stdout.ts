export * from '../serve/stdout-guard.js';
