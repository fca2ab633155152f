import type { Class, ControllerInfo, DecoratorUse } from '@class2mcp/core';
import { isRecord, readTextFile } from '@class2mcp/core/internal';
import {
  type InternalControllerReader,
  type InternalRoute,
  isNestController,
  joinPaths,
  metadataOf,
  methodNames,
  methodOf,
  NEST_ROUTE_DECORATORS,
  NEST_VERBS,
  nestDecorator,
  nestRouteOf,
  versionsOf,
} from '@class2mcp/core/internal/describe';
import { combine, type ControllerMethod, pathsIn, routesAt } from '../route/framework.js';
import { nestInputs } from './inputs.js';

/** A method that is not in the source has no `decorators`. */
function fromMetadata(owner: Class, method: string, decorators: DecoratorUse[] | undefined): InternalRoute[] {
  const route = nestRouteOf(owner, method);
  if (!route) return [];
  const { host, controllerPaths, methodPaths, methodVersion, controllerVersion } = route;
  const isStream = metadataOf('__sse__', methodOf(owner, method));
  const shared = {
    method,
    verb: NEST_VERBS[route.method] ?? 'ALL',
    host,
    refusal: isStream ? 'is a stream of server-sent events, which has no last value' : undefined,
    inputs: () => nestInputs(owner, method, decorators),
    ...(!decorators && { mustBeNamed: true as const }),
  };
  const versions = versionsOf(methodVersion || controllerVersion) ?? [undefined];
  return combine(controllerPaths, methodPaths, joinPaths).flatMap((path) =>
    versions.map((version) => ({ ...shared, path, version })),
  );
}

/** For a controller that is not run because nothing of it is served. Its routes still must not be reached. */
function fromSource(controller: ControllerInfo, method: ControllerMethod): InternalRoute[] {
  const route = nestDecorator(method, ...NEST_ROUTE_DECORATORS);
  if (!route) return [];
  const { args = [] } = nestDecorator(controller, 'Controller') ?? {};
  const options = isRecord(args[0]) ? args[0] : undefined;
  const outer = pathsIn(options ? ('path' in options ? [options['path']] : []) : args);
  const said = nestDecorator(method, 'Version')?.args[0] ?? options?.['version'];
  const verb = route.name === 'Sse' ? 'GET' : route.name.toUpperCase();
  const versions =
    said === undefined ? [undefined] : [said].flat().map((one) => (typeof one === 'string' ? one : null));
  const paths = combine(outer, pathsIn(route.args), joinPaths);
  return versions.flatMap((version) => routesAt(paths, { method: method.name, verb, version }));
}

const nest: InternalControllerReader = {
  claims: isNestController,
  routes(controller) {
    const { owner, methods } = controller;
    if (!owner) return methods.flatMap((method) => fromSource(controller, method));
    const written = new Map(methods.map(({ name, decorators }) => [name, decorators]));
    const names = new Set([...written.keys(), ...methodNames(owner)]);
    return [...names].flatMap((name) => fromMetadata(owner, name, written.get(name)));
  },
  // `RouterModule` gives the controllers of a module a prefix.
  mayMove(_controller, { classes, hasApplication }) {
    const files = classes.flatMap((each) => (nestDecorator(each, 'Module') && each.location?.file) ?? []);
    return files.length === 0 ? hasApplication : files.some((file) => readTextFile(file).includes('RouterModule'));
  },
};

export default nest;
