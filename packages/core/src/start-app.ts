import { checkOptions } from './api/options/check.js';
import type { McpAppOptions } from './api/options/options.js';
import { createRegistry } from './call/create-registry.js';
import type { Registry } from './call/registry.js';
import { checkRouteSource } from './call/routes/check-options.js';
import type { CatalogData, OpenCatalog } from './catalog/catalog.js';
import { importCatalog } from './catalog/import-catalog.js';
import { openCatalog } from './catalog/open-catalog.js';
import { holdSignals } from './entry/held-signals.js';
import type { EntryApplication, RunningEntry } from './entry/run-entry.js';
import { sayDisabled } from './list-project.js';
import { createApp } from './serve/app.js';
import type { AppOptions, McpApp, ServedApp } from './serve/contract.js';
import { emptyRegistry } from './serve/empty-registry.js';

interface Startable {
  options: McpAppOptions;
  identity: CatalogData['identity'];
  /** None with `enabled: false`. */
  catalog?: OpenCatalog;
  entry?: RunningEntry;
}

export interface StartedRegistry {
  registry: Registry;
  /** To serve it with. The application of `routes.entry` is in `routes.app`. */
  options: McpAppOptions & AppOptions;
  /** What `routes.entry` has started. */
  application?: EntryApplication;
  close(this: void): Promise<void>;
}

/** Makes all that a loaded project offers ready to be called, or throws if a call could not be made. */
export async function startRegistry({ options: given, identity, catalog, entry }: Startable): Promise<StartedRegistry> {
  const { name = identity.name, version = identity.version, instructions = identity.instructions } = given;
  const options = { ...given, name, version, instructions };
  if (!catalog) return { registry: emptyRegistry(), options, close: async () => {} };

  const application = await entry?.application(catalog);
  if (application) {
    options.routes = { ...given.routes, app: application.app, entry: undefined, port: undefined, mount: undefined };
  }
  const registry = createRegistry(catalog, options);
  await registry.check().catch(async (error: unknown) => {
    await application?.close();
    throw error;
  });
  return { registry, options, application, close: () => registry.close().finally(() => application?.close()) };
}

/** Makes the server of a loaded project. */
export async function startApp(project: Startable): Promise<ServedApp> {
  if (!project.catalog) sayDisabled();
  const { registry, options, application, close } = await startRegistry(project);
  let releaseSignals: (() => void) | undefined;
  try {
    const app = createApp(registry, options, { onClose: () => close().finally(releaseSignals) });
    application?.serve(app);
    // The process of an entry is ours to end. In any other, the calls in flight only delay its own listeners.
    if (application) releaseSignals = holdSignals({ finish: app.close, always: true });
    else if (options.routes?.app) releaseSignals = holdSignals({ finish: app.drain });
    return app;
  } catch (error) {
    await close();
    throw error;
  }
}

/** What `createMcpApp` does. */
export async function startFromOptions(given: McpAppOptions): Promise<McpApp> {
  const options = checkOptions(given);
  if (!options.catalog) {
    const { loadProject } = await import('./describe/load-project.js');
    return startApp(await loadProject(options, { entry: {} }));
  }
  checkRouteSource(options.routes);
  const isEnabled = options.enabled !== false;
  const entry =
    isEnabled && options.routes?.entry ? await (await import('./entry/run-entry.js')).runEntry(options) : undefined;
  let catalog: OpenCatalog;
  try {
    catalog = openCatalog(await importCatalog(options.catalog), options);
  } catch (error) {
    entry?.abandon();
    throw error;
  }
  return startApp({ options, identity: catalog.data.identity, catalog: isEnabled ? catalog : undefined, entry });
}
