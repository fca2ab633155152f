import { fileURLToPath } from 'node:url';

/** This package's package.json, which has its version and offers the built-in parsers. */
export const MANIFEST = fileURLToPath(new URL('../package.json', import.meta.url));
