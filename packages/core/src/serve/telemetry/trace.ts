import { context, propagation, trace } from '@opentelemetry/api';

// Every copy of @opentelemetry/api 1.x registers its SDK here, and the API has no way to ask whether one has.
const REGISTERED = Symbol.for('opentelemetry.js.api.1');

/** Whether an OpenTelemetry SDK is registered. Only then is the MCP SDK asked for its spans and durations. */
export function isTracing(): boolean {
  const api = (globalThis as { [REGISTERED]?: { trace?: unknown; metrics?: unknown } })[REGISTERED];
  return api !== undefined && (api.trace !== undefined || api.metrics !== undefined);
}

/** Continues the trace in the HTTP headers, unless the application's own instrumentation has. `_meta` outranks both. */
export function inCallersTrace<T>(header: (name: string) => string | null | undefined, run: () => T): T {
  if (!isTracing() || trace.getActiveSpan()) return run();
  const getter = { keys: () => propagation.fields(), get: (_: unknown, key: string) => header(key) ?? undefined };
  return context.with(propagation.extract(context.active(), undefined, getter), run);
}
