// All that providers need of Nest's private members: its modules, their instance wrappers, and its injector.
import { requireMembers } from '../../api/errors/private-member.js';
import type { Class } from '../../api/json.js';
import { hasFunctions } from '../../api/reflection.js';

export interface Wrapper {
  metatype?: unknown;
  instance?: object | null;
  isTransient: boolean;
  isDependencyTreeStatic(): boolean;
  addEnhancerMetadata(enhancer: Wrapper): void;
}

interface Module {
  metatype: Class;
  providers: Map<unknown, Wrapper>;
  controllers: Map<unknown, Wrapper>;
  injectables: Map<unknown, Wrapper>;
  addController(controller: Class): void;
  addInjectable(enhancer: Class): void;
}

const SCOPED_GLOBALS = ['Guards', 'Interceptors', 'Pipes', 'Filters'] as const;

export interface NestInternals {
  isInitialized: boolean;
  container: { getModules(): Map<string, Module> };
  config: { getGlobalGuards(): unknown[] } & Record<
    `getGlobalRequest${(typeof SCOPED_GLOBALS)[number]}`,
    () => Wrapper[]
  >;
  injector: {
    loadPrototype(wrapper: Wrapper, collection: Map<unknown, Wrapper>): void;
    loadInjectable(wrapper: Wrapper, module: Module): Promise<void>;
    loadController(wrapper: Wrapper, module: Module): Promise<void>;
  };
}

export interface Provider {
  module: Module;
  token: unknown;
  wrapper: Wrapper;
}

/** With one of these members missing, a provider could be taken for one that has no guard and no scope. */
function providersOf({ container, config }: NestInternals): Provider[] {
  const modules = [...container.getModules().values()];
  const all = modules.flatMap((module) =>
    Array.from(module.providers ?? [], ([token, wrapper]) => ({ module, token, wrapper })),
  );
  const members = {
    'module.providers': modules.every(({ providers }) => providers),
    'wrapper.instance': all.some(({ wrapper }) => wrapper.instance),
    'wrapper.isTransient': all.every(({ wrapper }) => typeof wrapper.isTransient === 'boolean'),
    'wrapper.isDependencyTreeStatic': all.every(({ wrapper }) => hasFunctions(wrapper, 'isDependencyTreeStatic')),
    'config.getGlobalGuards': hasFunctions(config, 'getGlobalGuards'),
    'config.getGlobalRequestGuards': hasFunctions(config, 'getGlobalRequestGuards'),
  };
  requireMembers('Nest', members, '');
  return all;
}

/** Finds a class under its own token as `app.get` does, or else under any other, such as a factory's. */
export function createProviderFinder(app: NestInternals): {
  find(type: Class): Provider | undefined;
  /** Whether the container has another class of this name. */
  hasNamesake(type: Class): boolean;
} {
  const all = providersOf(app);
  const byClass = new Map<unknown, Provider>();
  for (const provider of all) byClass.set(provider.wrapper.instance?.constructor, provider);
  for (const provider of all) byClass.set(provider.wrapper.metatype, provider);
  for (const provider of all) byClass.set(provider.token, provider);
  return {
    find: (type) => byClass.get(type),
    hasNamesake: (type) => [...byClass.keys()].some((key) => typeof key === 'function' && key.name === type.name),
  };
}

/** Whether there is one instance for the whole application. */
export const isSingleton = ({ wrapper }: Provider): boolean => wrapper.isDependencyTreeStatic() && !wrapper.isTransient;

export const hasGlobalGuards = ({ config }: NestInternals): boolean =>
  config.getGlobalGuards().length + config.getGlobalRequestGuards().length > 0;

/** Nest 7 keys its collections by name, so no two classes of a module may share one. A module is its own provider. */
export const keysByName = ({ module }: Provider): boolean => !module.providers.has(module.metatype);

function wrapperIn(collection: Map<unknown, Wrapper>, type: Class): Wrapper {
  const wrapper = collection.get(type) ?? collection.get(type.name);
  if (!wrapper) throw new Error(`Nest did not register ${type.name}.`);
  return wrapper;
}

/** Does for one more controller what Nest's scanner and instance loader have done for the others. */
export async function addController(
  { config, injector }: NestInternals,
  module: Module,
  controller: Class,
  enhancers: Class[],
): Promise<void> {
  module.addController(controller);
  const wrapper = wrapperIn(module.controllers, controller);
  injector.loadPrototype(wrapper, module.controllers);
  for (const enhancer of enhancers) {
    if (!module.injectables.has(enhancer) && !module.injectables.has(enhancer.name)) {
      module.addInjectable(enhancer);
      injector.loadPrototype(wrapperIn(module.injectables, enhancer), module.injectables);
      await injector.loadInjectable(wrapperIn(module.injectables, enhancer), module);
    }
    wrapper.addEnhancerMetadata(wrapperIn(module.injectables, enhancer));
  }
  // Nest skips a request-scoped global guard on any controller that does not list it.
  for (const kind of SCOPED_GLOBALS) {
    for (const scoped of config[`getGlobalRequest${kind}`]()) wrapper.addEnhancerMetadata(scoped);
  }
  await injector.loadController(wrapper, module);
}
