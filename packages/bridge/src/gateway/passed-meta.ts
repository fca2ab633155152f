import {
  BAGGAGE_META_KEY,
  CLIENT_CAPABILITIES_META_KEY,
  TRACEPARENT_META_KEY,
  TRACESTATE_META_KEY,
} from '@modelcontextprotocol/client';
import type { Relay } from '@class2mcp/core/internal/run';

const TRACE_KEYS = [TRACEPARENT_META_KEY, TRACESTATE_META_KEY, BAGGAGE_META_KEY];

/** These describe the caller's connection to the gateway, not the call. */
const isOfConnection = (key: string): boolean => key === 'progressToken' || key.startsWith('io.modelcontextprotocol/');

/**
 * The `_meta` of the call that is passed on. `traces` says that the gateway has spans of its own: the SDK then writes
 * the trace, which continues the caller's.
 */
export function passedMeta(
  { meta = {}, capabilities = {} }: Relay,
  headers: Headers | undefined,
  { isModern, traces }: { isModern: boolean; traces: boolean | undefined },
): Record<string, unknown> {
  const isPassed = (key: string): boolean => !isOfConnection(key) && !(traces && TRACE_KEYS.includes(key));
  const passed = Object.fromEntries(Object.entries(meta).filter(([key]) => isPassed(key)));
  if (!traces && passed[TRACEPARENT_META_KEY] === undefined && headers?.has(TRACEPARENT_META_KEY)) {
    for (const key of TRACE_KEYS) passed[key] ??= headers.get(key) ?? undefined;
  }
  const { elicitation, sampling, roots } = capabilities;
  // A 2026 server then asks only what this caller can answer.
  if (isModern) passed[CLIENT_CAPABILITIES_META_KEY] = { elicitation, sampling, roots };
  return passed;
}
