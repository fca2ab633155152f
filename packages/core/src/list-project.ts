import { createRegistry } from './call/create-registry.js';
import type { CallOptions, ServeOptions } from './api/options/options.js';
import type { OpenCatalog } from './catalog/catalog.js';
import { emptyRegistry } from './serve/empty-registry.js';
import { asListed, listAll, type Listing } from './serve/listing.js';

export function sayDisabled(): void {
  process.stderr.write('class2mcp is disabled ("enabled" is false), and serves nothing.\n');
}

/** All that a loaded project offers, as on the wire. It creates no service. */
export function listProject({
  catalog,
  options,
}: {
  catalog?: OpenCatalog;
  options: CallOptions & ServeOptions;
}): Listing {
  if (!catalog) sayDisabled();
  return listAll(catalog ? asListed(createRegistry(catalog, options), options.results) : emptyRegistry());
}
