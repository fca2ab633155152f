// Gives a marked provider from the application's container, and a hidden route where a direct call would not do.
import { ProjectError } from '../../api/errors/problem.js';
import type { DirectMethod, HiddenRoute } from '../../api/hidden-routes.js';
import type { InternalRuntime } from '../../api/internal-runtime.js';
import type { Class } from '../../api/json.js';
import { isUnderEntry } from '../../api/under-entry.js';
import { addController, createProviderFinder, hasGlobalGuards, isSingleton, type NestInternals } from './container.js';
import { hiddenController, providerMetadata } from './hidden-controller.js';

interface Providers {
  instanceOf(type: Class): (() => object) | undefined;
  hiddenRoute(this: void, method: DirectMethod): Promise<HiddenRoute | undefined>;
}

/** By container, since one application is seen both by itself and through Nest's proxies. */
const known = new WeakMap<object, Providers>();

function notProvided({ name }: Class, message: string, fix: string): ProjectError {
  return new ProjectError({ code: 'provider-not-found', subject: name, message, fix });
}

function onlyInRequest(): never {
  throw new Error('The provider has an instance for each request or consumer, and "resolve" gave none.');
}

function createProviders(app: NestInternals): Providers {
  const finder = createProviderFinder(app);
  const routes = new Map<Class, Map<string, Promise<HiddenRoute | undefined>>>();

  async function addRoute({ type, method, isGuarded, isSupplied }: DirectMethod): Promise<HiddenRoute | undefined> {
    const provider = finder.find(type);
    if (!provider) return undefined;
    const copied = providerMetadata([type, provider.wrapper.instance?.constructor as Class], method);
    const hasGuards = isGuarded || copied.isEnhanced || (isUnderEntry() && hasGlobalGuards(app));
    if (!hasGuards && (isSupplied || isSingleton(provider))) return undefined;
    if (app.isInitialized) throw new Error('the application had already been initialised, and takes no more routes');
    const route = hiddenController(type, method, provider, copied);
    await addController(app, provider.module, route.controller, copied.enhancers);
    return route;
  }

  return {
    instanceOf(type) {
      const provider = finder.find(type);
      if (provider) return isSingleton(provider) ? () => provider.wrapper.instance! : onlyInRequest;
      if (!finder.hasNamesake(type) || !isInjectable(type)) return undefined;
      throw notProvided(
        type,
        "The application's container has another class of this name, so the two run from different copies of its file.",
        'Start the application from the files that are scanned, or serve a catalog that is built with it.',
      );
    },
    hiddenRoute(wanted) {
      const { type, method } = wanted;
      if (!routes.has(type)) routes.set(type, new Map());
      const ofType = routes.get(type)!;
      if (!ofType.has(method)) ofType.set(method, addRoute(wanted));
      return ofType.get(method)!;
    },
  };
}

const isInjectable = (type: Class): boolean => Reflect.hasMetadata('scope:options', type);

function providersOf(app: object): Providers {
  const internals = app as NestInternals;
  if (!known.has(internals.container)) known.set(internals.container, createProviders(internals));
  return known.get(internals.container)!;
}

/** For a class that is asked for when no Nest application is known. Under an entry, `new` would make a second one. */
function refuseSecondInstance(type: Class): undefined {
  if (!isUnderEntry() || !isInjectable(type)) return undefined;
  throw notProvided(
    type,
    'It is a Nest provider, and the server that the entry started is not that of a Nest application.',
    'Choose the server with `routes.port`, or give the application as `routes.app`.',
  );
}

/** Adds providers to the runtime that knows a Nest application as a host. */
export function withProviders(runtime: InternalRuntime): InternalRuntime {
  let latest: object | undefined;
  return {
    ...runtime,
    host(app) {
      const host = runtime.host?.(app);
      if (host) latest = app;
      return host && { ...host, hiddenRoute: (method: DirectMethod) => providersOf(app).hiddenRoute(method) };
    },
    container: (type) => (latest ? providersOf(latest).instanceOf(type) : refuseSecondInstance(type)),
  };
}
