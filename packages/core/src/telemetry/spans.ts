import {
  type Attributes,
  context,
  type Histogram,
  isSpanContextValid,
  type MeterProvider,
  metrics,
  propagation,
  type SpanContext,
  SpanKind,
  SpanStatusCode,
  trace,
  type Context,
} from '@opentelemetry/api';
import { type Awaitable, isRecord } from '../model/json.js';
import type { TracedRequest } from './trace.js';

const SCOPE = '@class2mcp/core';
const BUCKET_SECONDS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300];
const INTERNAL_ERROR = -32603;

const histograms = new WeakMap<MeterProvider, Histogram>();

// Unlike a tracer, a meter made before its provider is registered stays a no-op.
function durations(): Histogram {
  const provider = metrics.getMeterProvider();
  const histogram =
    histograms.get(provider) ??
    provider.getMeter(SCOPE).createHistogram('mcp.server.operation.duration', {
      description: 'How long the server took to answer an MCP request.',
      unit: 's',
      advice: { explicitBucketBoundaries: BUCKET_SECONDS },
    });
  histograms.set(provider, histogram);
  return histogram;
}

function extract(base: Context, read: (key: string) => unknown): Context {
  return propagation.extract(base, undefined, {
    keys: () => propagation.fields(),
    get(_, key): string | undefined {
      const value = read(key);
      return typeof value === 'string' ? value : undefined;
    },
  });
}

/** The trace in `_meta` is the parent, and a span that is already active, such as the HTTP server's, becomes a link. */
function parentOf({ meta, headers }: TracedRequest): { parent: Context; link?: SpanContext } {
  const active = context.active();
  const ambient = trace.getSpanContext(active);
  const transport = !ambient && headers ? extract(active, (key) => headers.get(key)) : active;
  const parent = meta ? extract(transport, (key) => meta[key]) : transport;
  const displaced = ambient && isSpanContextValid(ambient) && trace.getSpanContext(parent)?.spanId !== ambient.spanId;
  return { parent, link: displaced ? ambient : undefined };
}

/** The attributes with few distinct values, which spans and durations share. */
function dimensionsOf({ method, name, protocolVersion, headers }: TracedRequest): Attributes {
  return {
    'mcp.method.name': method,
    'network.transport': headers ? 'tcp' : 'pipe',
    ...(headers && { 'network.protocol.name': 'http' }),
    ...(protocolVersion && { 'mcp.protocol.version': protocolVersion }),
    ...(method === 'tools/call' && { 'gen_ai.operation.name': 'execute_tool' }),
    ...(name && { [method === 'tools/call' ? 'gen_ai.tool.name' : 'gen_ai.prompt.name']: name }),
  };
}

function detailsOf({ id, uri, sessionId, address }: TracedRequest): Attributes {
  return {
    ...(id !== undefined && { 'jsonrpc.request.id': String(id) }),
    ...(uri && { 'mcp.resource.uri': uri }),
    ...(sessionId && { 'mcp.session.id': sessionId }),
    ...(address && { 'client.address': address }),
  };
}

/** Follows OpenTelemetry's semantic conventions for an MCP server. Error messages stay out: they may quote arguments. */
export async function inSpan<T>(request: TracedRequest, run: () => Awaitable<T>): Promise<T> {
  const started = performance.now();
  const { parent, link } = parentOf(request);
  const dimensions = dimensionsOf(request);
  const span = trace
    .getTracer(SCOPE)
    .startSpan(
      request.name ? `${request.method} ${request.name}` : request.method,
      {
        kind: SpanKind.SERVER,
        attributes: { ...dimensions, ...detailsOf(request) },
        links: link && [{ context: link }],
      },
      parent,
    );
  const inside = trace.setSpan(parent, span);
  let failure: Attributes | undefined;
  try {
    const result = await context.with(inside, run);
    if (isRecord(result) && result.isError === true) failure = { 'error.type': 'tool_error' };
    return result;
  } catch (error) {
    const code = String(isRecord(error) && Number.isSafeInteger(error.code) ? error.code : INTERNAL_ERROR);
    failure = { 'error.type': code, 'rpc.response.status_code': code };
    throw error;
  } finally {
    if (failure) span.setAttributes(failure).setStatus({ code: SpanStatusCode.ERROR });
    span.end();
    durations().record((performance.now() - started) / 1000, { ...dimensions, ...failure }, inside);
  }
}
