import { type Address, type Class, defineRuntime } from '@class2mcp/core';
import { getPath, type IController, type ServiceManager } from '@foal/core';
import { actionsOf } from './metadata.js';

/** A controller's prefix is the paths of all those that it is mounted in. */
function routesBelow(
  owner: Class,
  services: ServiceManager,
  above = '',
): (Address & { owner: Class; method: string })[] {
  const prefix = `${above}/${getPath(owner as never) ?? ''}`;
  const { subControllers = [] } = services.get<IController>(owner as never);
  return [
    ...subControllers.flatMap((child) => routesBelow(child, services, prefix)),
    ...actionsOf(owner).map((action) => ({
      ...action,
      owner,
      path: `${prefix}/${action.path}`.replaceAll(/\/+/g, '/'),
    })),
  ];
}

/** The controllers that no other mounts. Only a private member shows them, so its loss must stop the start. */
function rootsOf(services: ServiceManager): Class[] {
  const made: unknown = Reflect.get(services, 'map');
  if (!(made instanceof Map)) throw new Error('This version of FoalTS has no ServiceManager.map.');
  const classes = [...made.keys()].filter((key) => typeof key === 'function') as Class[];
  const mounted = classes.flatMap((type) => services.get<IController>(type as never)?.subControllers ?? []);
  return classes.filter((type) => !mounted.includes(type as never));
}

let hosted: ServiceManager | undefined;

export default defineRuntime({
  host(app) {
    const services = (app as { foal?: { services: ServiceManager } }).foal?.services;
    if (!services) return undefined;
    hosted = services;
    return { http: app, routes: () => rootsOf(services).flatMap((root) => routesBelow(root, services)) };
  },
  // FoalTS injects properties, and passes a constructor nothing.
  container: (type) => (hosted && type.length === 0 ? () => hosted!.get<object>(type as never) : undefined),
});
