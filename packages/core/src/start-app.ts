import { importCatalog } from './catalog/import-catalog.js';
import { openCatalog } from './catalog/open-catalog.js';
import { createRegistry } from './call/create-registry.js';
import { checkOptions } from './api/options/check.js';
import type { McpAppOptions } from './api/options/options.js';
import { sayDisabled } from './list-project.js';
import type { CatalogData, OpenCatalog } from './catalog/catalog.js';
import { createApp } from './serve/app.js';
import type { McpApp, ServedApp } from './serve/contract.js';
import { emptyRegistry } from './serve/empty-registry.js';

interface Startable {
  options: McpAppOptions;
  identity: CatalogData['identity'];
  /** None with `enabled: false`. */
  catalog?: OpenCatalog;
}

/** Makes the application of a loaded project, or throws if a call could not be made. */
export async function startApp({ options, identity, catalog }: Startable): Promise<ServedApp> {
  const { name = identity.name, version = identity.version, instructions = identity.instructions } = options;
  const served = { ...options, name, version, instructions };
  if (!catalog) {
    sayDisabled();
    return createApp(emptyRegistry(), served);
  }
  const registry = createRegistry(catalog, options);
  await registry.check();
  return createApp(registry, served, { onClose: () => registry.close() });
}

/** What `createMcpApp` does. */
export async function startFromOptions(given: McpAppOptions): Promise<McpApp> {
  const options = checkOptions(given);
  if (!options.catalog) return startApp(await (await import('./describe/load-project.js')).loadProject(options));
  const catalog = openCatalog(await importCatalog(options.catalog), options);
  return startApp({
    options,
    identity: catalog.data.identity,
    catalog: options.enabled === false ? undefined : catalog,
  });
}
