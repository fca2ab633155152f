import type { CallContext } from '../call/context.js';
import type { Limits, RoutesOptions } from '../config/options.js';
import type { OpenCatalog, ToolEntry } from '../model/catalog.js';
import type { Json } from '../model/json.js';

/** A 2xx response. */
export type RouteAnswer =
  /** `text` is `value` as the application wrote it, so a number past 2^53 keeps its digits there. */
  | { kind: 'json'; value: Json; text: string }
  | { kind: 'text'; text: string }
  | { kind: 'bytes'; bytes: Buffer; mimeType: string }
  | { kind: 'empty'; status: number };

export interface RouteCaller {
  /** Throws the start-up errors of serving routes. Runs `routes.app` if that is a function that makes the application. */
  check(): Promise<void>;
  /**
   * Sends one request. `args` have passed the schema, and are still JSON with no defaults filled in. Throws a
   * `ToolError` for a refused path value, a 3xx, a 4xx or a response that is too large, and a plain error for a 5xx.
   */
  call(entry: ToolEntry, args: Record<string, unknown>, context: CallContext): Promise<RouteAnswer>;
  close(): Promise<void>;
}

/** Creating it does nothing, and throws nothing. */
export declare function createRouteCaller(
  catalog: OpenCatalog,
  options: RoutesOptions | undefined,
  limits?: Pick<Limits, 'maxResultBytes'>,
): RouteCaller;
