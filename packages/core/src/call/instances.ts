import { arity, cannotConstruct } from '../api/construction.js';
import type { CallContext } from '../api/context.js';
import { isProjectError, messageOf, ProjectError } from '../api/errors/problem.js';
import type { Awaitable } from '../api/json.js';
import type { CallOptions } from '../api/options/options.js';
import type { OpenCatalog } from '../catalog/catalog.js';
import { askRuntime, runtimeFault } from '../catalog/plugin-runtime.js';
import { loadRuntimes } from '../catalog/runtimes.js';
import { andThen, once } from './awaitable.js';
import type { Target } from './routes/target.js';

export interface Instances {
  /** The object to call a method of the catalog's class `index` on. */
  get(index: number, context: CallContext): Awaitable<object>;
  /** Makes the instance now, unless it is for `resolve` or the application to make. Throws a `ProjectError`. */
  check(index: number): Promise<void>;
  /** Throws a `ProjectError` if nothing could supply the instance. Makes neither it nor the application. */
  checkSupply(index: number): Promise<void>;
}

interface Provider {
  get(): Awaitable<object>;
  /** Its container is the application's, which must not be started before the first call. */
  isDeferred?: boolean;
}

export function createInstances(
  catalog: OpenCatalog,
  { services = [], resolve, routes }: CallOptions,
  application: () => Promise<Target>,
): Instances {
  const given = new Map<unknown, object>();
  for (const service of services) if (typeof service !== 'function') given.set(service.constructor, service);
  const unadopted = [...given.values()];

  const placed = (index: number, error: ProjectError, cause = error.cause): ProjectError => {
    const [subject, location] = [catalog.data.classes[index]!.name, catalog.locations?.classes[index]];
    return new ProjectError(
      error.problems.map((problem) => ({ subject, location, ...problem })),
      { cause },
    );
  };

  const construct = (index: number): Provider => {
    const type = catalog.classes[index]!;
    if (arity(type) > 0 && !catalog.data.classes[index]!.optionalArguments) {
      const message = 'Its constructor takes arguments, and nothing supplies them.';
      throw cannotConstruct(message, 'Register it with your container');
    }
    let instance: object | undefined;
    return { get: () => (instance ??= Reflect.construct(type, []) as object) };
  };

  const findProvider = async (index: number): Promise<Provider> => {
    const target = routes?.app ? await application() : undefined;
    const runtimes = await loadRuntimes(catalog, { frameworks: false });
    for (const service of unadopted.splice(0)) runtimes.some(({ runtime }) => runtime.adopt?.(service));
    try {
      for (const named of runtimes) {
        const get = askRuntime(named.id, 'container', () => named.runtime.container?.(catalog.classes[index]!));
        if (!get) continue;
        if (typeof get !== 'function') throw runtimeFault(named.id, 'must give a function from "container"');
        return { get, isDeferred: target?.runtimes.includes(named) };
      }
      return construct(index);
    } catch (error) {
      throw isProjectError(error) ? placed(index, error) : error;
    }
  };

  const providers = catalog.classes.map((_, index) => once(() => findProvider(index)));
  const provide = (index: number): Awaitable<object> => andThen(providers[index]!(), (provider) => provider.get());

  const supply = (index: number, context: CallContext): Awaitable<object> => {
    if (!resolve) return provide(index);
    const type = catalog.classes[index] as Parameters<typeof resolve>[0];
    return andThen(resolve(type, context) as Awaitable<object | undefined>, (instance) => instance ?? provide(index));
  };
  const started = once(async () => (await application()).connect());

  return {
    get(index, context) {
      const instance = given.get(catalog.classes[index]);
      if (instance) return instance;
      // A service may rest on what the application does as it starts, such as opening its database.
      return routes?.app ? andThen(started(), () => supply(index, context)) : supply(index, context);
    },
    async checkSupply(index) {
      if (!resolve && !routes?.app && !routes?.entry && !given.has(catalog.classes[index])) await providers[index]!();
    },
    async check(index) {
      if (resolve || given.has(catalog.classes[index])) return;
      const provider = await providers[index]!();
      if (provider.isDeferred) return;
      try {
        await provider.get();
      } catch (error) {
        const mend = 'Mend its constructor, register what it needs with your container';
        throw placed(index, cannotConstruct(`It could not be constructed: ${messageOf(error)}`, mend), error);
      }
    },
  };
}
