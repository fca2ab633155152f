import { types } from 'node:util';
import type { Address } from '../api/controllers.js';
import { isRecord } from '../api/json.js';

/** What a controller method answers to. The application may add a prefix, a module's path and a default version. */
export interface RouteAddress {
  /** In capitals, or `ALL`. */
  verb: string;
  /** The controller's path and the method's, in the router's syntax: `/users/:id`. With `regex`, an expression's source. */
  path: string;
  regex?: true;
  /** Each version that it answers to. `null` stands for every version. */
  versions?: (string | null)[];
  /** The one host that it answers to, or a pattern of hosts. */
  host?: string;
}

/** A scanned route, served or not. A method with several paths or verbs has one for each. */
export interface KnownRoute extends RouteAddress {
  /** `Class.method`, as in the method's entry. */
  label: string;
}

/** A plugin's address, as plain data. */
export function routeAddress({ verb, path, version, host }: Address): RouteAddress {
  return {
    verb: verb.toUpperCase(),
    ...(typeof path === 'string' ? { path } : { path: path.source, regex: true }),
    ...(version !== undefined && { versions: [version] }),
    ...(host !== undefined && { host }),
  };
}

/** What is wrong with an address that a plugin gave, if anything. */
export function addressFault(address: unknown): string | undefined {
  if (!isRecord(address)) return 'a route must be an object';
  const { verb, path, version = null, host = '' } = address;
  if (typeof verb !== 'string' || !/^[a-z-]+$/i.test(verb)) return `a route's "verb" must be one such as "GET"`;
  if (typeof path !== 'string' && !types.isRegExp(path)) return `a route's "path" must be a string or a RegExp`;
  if (version !== null && typeof version !== 'string') return `a route's "version" must be a string or null`;
  return typeof host === 'string' ? undefined : `a route's "host" must be a string`;
}
