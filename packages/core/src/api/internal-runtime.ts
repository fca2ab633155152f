// What the built-in integrations may do beyond the public contract. None of it is exported, and it carries no promise.
import type { Server } from 'node:http';
import type { Address, ControllerInfo } from './controllers.js';
import type { Host, Runtime } from './runtime.js';

/** The exports of the user's own copy of each library, by the key that an integration's `modules` gives it. */
export type Libraries = Partial<Record<string, object>>;

export interface InternalHost extends Host {
  /** Parses a query as the application does. */
  parseQuery?(this: void, text: string): unknown;
  /** Runs as the server starts, for an application that shows no routes until it has been put together. */
  open?(): Promise<unknown>;
  /** Whether it may have routes that `routerRoutes` lacks. */
  hidesRoutes?(this: void): boolean;
  /** The routes on its router, in the order that it tries them. */
  routerRoutes?(this: void): Address[];
  /** Its router matches a path before it is decoded. */
  matchesRaw?: boolean;
  /** The functions on its top-level router, and those of one route there. */
  middleware?(this: void, route: Address): ((...args: never[]) => unknown)[];
  /** The server that it would listen with. */
  server?: Server;
}

export interface InternalRuntime extends Runtime {
  host?(app: object): InternalHost | undefined;
  /** Takes an object among `services` that is a container of its library, and says whether it is one. */
  adopt?(service: object): boolean;
  /** Knows a controller with no parser installed, so that a missing parser cannot turn a route into a direct call. */
  claims?(controller: ControllerInfo): boolean;
  /** Whether a method has a route, whatever its class is. */
  hasRoute?(method: ControllerInfo['methods'][number], owner: ControllerInfo['owner']): boolean;
}

/** Called once for each catalog. */
export type MakeRuntime = (libraries: Libraries) => InternalRuntime;

/** One library, as `integrations/index.ts` lists it. */
export interface Integration {
  id: string;
  /**
   * The modules that it needs the user's own copy of, by key. A second copy would have its own, empty, registry, so
   * they are found from the user's project, or imported by the built catalog. Of a list, the first that exists is taken.
   */
  modules?: Record<string, string | string[]>;
  /** The part that is always there. */
  runtime?: MakeRuntime;
  /** The part that is loaded only for a project that has one of `packages`, or scopes; without those, once there is an application. */
  load?(): Promise<{ default: MakeRuntime }>;
  packages?: string[];
}

/** A named export of a library, which a CommonJS module that was imported may have only below `default`. */
export function exported<T>(library: object | undefined, name: string): T | undefined {
  const { default: inner, [name]: found } = (library ?? {}) as Record<string, unknown>;
  return (found ?? (inner as Record<string, unknown> | undefined)?.[name]) as T | undefined;
}
