import { context, propagation, trace } from '@opentelemetry/api';
import type { Awaitable } from '../model/json.js';

/** One MCP request, as its span describes it. */
export interface TracedRequest {
  /** Such as `tools/call`. */
  method: string;
  /** The tool or prompt. Left out when it does not exist, so that callers cannot invent metric series. */
  name?: string;
  uri?: string;
  id?: string | number;
  protocolVersion?: string;
  sessionId?: string;
  /** `params._meta`, which may hold the caller's trace. */
  meta?: Record<string, unknown>;
  /** Absent when the request did not come over HTTP. */
  headers?: { get(name: string): string | null | undefined };
  address?: string;
}

// Every copy of @opentelemetry/api 1.x registers its SDK here. Looking spares the import to those who have none.
const REGISTERED = Symbol.for('opentelemetry.js.api.1');
let spans: typeof import('./spans.js') | undefined;

/** Whether an OpenTelemetry SDK is registered. It is cheap enough to ask on each call. */
export function isTracing(): boolean {
  const api = (globalThis as { [REGISTERED]?: { trace?: unknown; metrics?: unknown } })[REGISTERED];
  return api !== undefined && (api.trace !== undefined || api.metrics !== undefined);
}

/** Runs a request inside its span, and records its duration. Call it only when `isTracing()`. */
export async function traced<T>(request: TracedRequest, run: () => Awaitable<T>): Promise<T> {
  spans ??= await import('./spans.js');
  return spans.inSpan(request, run);
}

/** Continues the trace in the HTTP headers, unless the application's own instrumentation has. `_meta` outranks both. */
export function inCallersTrace<T>(header: (name: string) => string | null | undefined, run: () => T): T {
  if (!isTracing() || trace.getActiveSpan()) return run();
  const getter = { keys: () => propagation.fields(), get: (_: unknown, key: string) => header(key) ?? undefined };
  return context.with(propagation.extract(context.active(), undefined, getter), run);
}
