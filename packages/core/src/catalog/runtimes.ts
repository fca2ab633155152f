// The runtimes of one catalog: those of its plugins, then the built-in ones.
import type { Integration } from '../api/internal-runtime.js';
import { INTEGRATIONS } from '../integrations/index.js';
import type { NamedRuntime, OpenCatalog } from './catalog.js';

type Holder = Pick<OpenCatalog, 'libraries' | 'runtimes'> & { data: Pick<OpenCatalog['data'], 'integrations'> };

interface Loaded {
  runtimes: NamedRuntime[];
  loading: Map<Integration, Promise<NamedRuntime>>;
}

const loadedByCatalog = new WeakMap<Holder, Loaded>();

function loadedFor(catalog: Holder): Loaded {
  let loaded = loadedByCatalog.get(catalog);
  if (!loaded) {
    const builtIn = INTEGRATIONS.flatMap(({ id, runtime }) =>
      runtime ? { id, runtime: runtime(catalog.libraries) } : [],
    );
    loaded = { runtimes: [...(catalog.runtimes ?? []), ...builtIn], loading: new Map() };
    loadedByCatalog.set(catalog, loaded);
  }
  return loaded;
}

/** The runtimes that are loaded by now. Every one that has `schema` or `validate` is, from the first. */
export function runtimesOf(catalog: Holder): NamedRuntime[] {
  return loadedFor(catalog).runtimes;
}

/** Loads the integrations whose libraries the project has and, with `frameworks`, those that any project may need. */
export async function loadRuntimes(catalog: Holder, { frameworks }: { frameworks: boolean }): Promise<NamedRuntime[]> {
  const loaded = loadedFor(catalog);
  const isNeeded = ({ id, packages, modules = {} }: Integration): boolean =>
    packages
      ? catalog.data.integrations?.includes(id) === true || Object.keys(modules).some((key) => catalog.libraries[key])
      : frameworks;
  const needed = INTEGRATIONS.filter((integration) => integration.load && isNeeded(integration));
  for (const integration of needed.filter((each) => !loaded.loading.has(each))) {
    const loading = integration.load!().then(({ default: make }) => ({
      id: integration.id,
      runtime: make(catalog.libraries),
    }));
    loaded.loading.set(integration, loading);
  }
  const added = await Promise.all(needed.map((integration) => loaded.loading.get(integration)!));
  return (loaded.runtimes = [...new Set([...loaded.runtimes, ...added])]);
}

/** What the model may read of an error, if a runtime calls it the client's fault. */
export function clientErrorOf(catalog: Holder, error: unknown): string | undefined {
  for (const { runtime } of runtimesOf(catalog)) {
    try {
      const text = runtime.clientError?.(error);
      if (typeof text === 'string') return text;
    } catch {
      // An error that cannot be read is masked like any other.
    }
  }
  return undefined;
}
