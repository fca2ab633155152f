import type { ControllerInfo } from '../../api/controllers.js';
import type { Class } from '../../api/json.js';
import { isHostName } from '../../api/paths.js';
import { decoratorFinder, metadataOf, methodOf } from '../../api/reflection.js';

/** Nest's `RequestMethod`, by number. */
export const NEST_VERBS =
  'GET POST PUT DELETE PATCH ALL OPTIONS HEAD SEARCH PROPFIND PROPPATCH MKCOL COPY MOVE LOCK UNLOCK QUERY'.split(' ');

export type NestVersion = string | symbol | (string | symbol)[];

/** What Nest's decorators recorded of a route, as they recorded it. */
export interface NestRoute {
  method: number;
  controllerPaths: string[];
  methodPaths: string[];
  controllerVersion: NestVersion | undefined;
  methodVersion: NestVersion | undefined;
  host: string | undefined;
}

/** The decorators that give a method a route. */
export const NEST_ROUTE_DECORATORS = [...NEST_VERBS.map((verb) => verb[0] + verb.slice(1).toLowerCase()), 'Sse'];

export const nestDecorator = decoratorFinder('@nestjs/common');

/** The metadata also shows a controller that a decorator of the project's own has made. */
export function isNestController(controller: Pick<ControllerInfo, 'decorators' | 'owner'>): boolean {
  return Boolean(metadataOf('__controller__', controller.owner) ?? nestDecorator(controller, 'Controller'));
}

export function nestRouteOf(owner: Class, name: string): NestRoute | undefined {
  const handler = methodOf(owner, name);
  const [path, method] = [metadataOf<string | string[]>('path', handler), metadataOf<number>('method', handler)];
  if (path === undefined || typeof method !== 'number') return undefined;
  const hosts = [metadataOf<string | RegExp | (string | RegExp)[]>('host', owner) ?? []].flat().map(String);
  return {
    method,
    controllerPaths: [metadataOf<string | string[]>('path', owner) ?? '/'].flat(),
    methodPaths: [path].flat(),
    controllerVersion: metadataOf('__version__', owner),
    methodVersion: metadataOf('__version__', handler),
    host: hosts.find(isHostName) ?? hosts[0],
  };
}

export function hasNestRoute(method: ControllerInfo['methods'][number], owner: Class | undefined): boolean {
  return Boolean(nestDecorator(method, ...NEST_ROUTE_DECORATORS) ?? (owner && nestRouteOf(owner, method.name)));
}

/** `null` is `VERSION_NEUTRAL`. */
export function versionsOf(version: NestVersion | undefined): (string | null)[] | undefined {
  return version ? [version].flat().map((one) => (typeof one === 'symbol' ? null : String(one))) : undefined;
}
