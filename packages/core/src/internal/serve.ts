export * from '../serve/app.js';
export * from '../serve/empty-registry.js';
export * from '../serve/stdio/stdout-guard.js';
export * from '../serve/listing.js';
