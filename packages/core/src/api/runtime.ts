import type { Address } from './controllers.js';
import type { StandardSchema } from './decorators/options.js';
import type { Awaitable, Class } from './json.js';

/** A route as the running application has it, with its whole path. */
export interface HostRoute extends Address {
  owner?: Class;
  method?: string;
  /** The headers that choose it, such as its version's. */
  headers?: Record<string, string>;
}

/** A framework's application, as a plugin presents it. */
export interface Host {
  /** An Express, Koa or Fastify application, an `http.Server` or a listener. It gives the query parser. */
  http: object;
  /** Runs before the first call. */
  start?(): Awaitable<unknown>;
  /** Every route, served as a tool or not. */
  routes?(): HostRoute[];
  close?(): Awaitable<unknown>;
}

/** What a plugin does while the server runs. */
export interface Runtime {
  /** For the value of `routes.app`, if that is an application of this framework. */
  host?(app: object): Host | undefined;
  /** How to get the instance of a class, if this container has it. Asked once `routes` has its application. */
  container?(type: Class): (() => Awaitable<object>) | undefined;
  /** The schema that a class stands for. Its input is published, and a direct call gets its output. */
  schema?(type: Class): StandardSchema | undefined;
  /** Checks each instance among the arguments of a direct call, outermost first. */
  validate?(instance: object): Awaitable<{ message: string; path?: (string | number)[] }[] | undefined>;
  /** The text that the model may read, if the error is the client's fault. */
  clientError?(error: unknown): string | undefined;
}

/**
 * Types the default export of the module that a parser names as its `runtime`.
 *
 * @example
 * ```ts
 * export default defineRuntime({ container: (type) => (di.has(type) ? () => di.get(type) : undefined) });
 * ```
 */
export function defineRuntime(runtime: Runtime): Runtime {
  return runtime;
}
