import { createRegistry } from './call/create-registry.js';
import type { CallOptions } from './api/options/options.js';
import type { OpenCatalog } from './catalog/catalog.js';
import { emptyRegistry } from './serve/empty-registry.js';
import { listAll, type Listing } from './serve/listing.js';

export function sayDisabled(): void {
  process.stderr.write('class2mcp is disabled ("enabled" is false), and serves nothing.\n');
}

/** All that a loaded project offers, as on the wire. It creates no service. */
export function listProject({ catalog, options }: { catalog?: OpenCatalog; options: CallOptions }): Listing {
  if (!catalog) sayDisabled();
  return listAll(catalog ? createRegistry(catalog, options) : emptyRegistry());
}
