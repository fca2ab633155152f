import type { Class } from '../../api/json.js';
import type { RouteAddress } from '../../catalog/route.js';
import { isHostName } from '../../call/routes/mounted-route.js';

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

/** Whoever wrote the metadata loaded reflect-metadata, so without it there is none. */
export function metadataOf<T>(key: unknown, target: unknown, property?: string): T | undefined {
  const { getMetadata } = Reflect as { getMetadata?: (key: unknown, target: unknown, property?: string) => T };
  return Object(target) === target ? getMetadata?.(key, target, property) : undefined;
}

/** The function that a class has under a name. Runs no getter. */
export function methodOf(owner: Class, name: string): unknown {
  for (let holder: unknown = owner.prototype; holder; holder = Object.getPrototypeOf(holder)) {
    const found = Object.getOwnPropertyDescriptor(holder, name);
    if (found) return found.value;
  }
  return undefined;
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

export function versionsOf(version: NestVersion | undefined): RouteAddress['versions'] {
  return version ? [version].flat().map((one) => (typeof one === 'symbol' ? null : String(one))) : undefined;
}
