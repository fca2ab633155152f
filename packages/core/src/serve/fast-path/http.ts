import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  ProtocolErrorCode,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
} from '@modelcontextprotocol/server';
import type { Era } from '../../call/registry.js';
import { isTracing } from '../telemetry/trace.js';
import { MODERN_VERSION, type Origin } from '../dispatch/exchange.js';
import { LeanServer } from './lean-server.js';
import { requestEntry } from './request-entry.js';
import { installHandlers, serverArguments, type ServerParts } from '../sdk-server.js';
import { wireText } from './wire-text.js';
import type { HttpResponse, HttpRequest } from '../http/request.js';

const JSON_HEADERS = { 'content-type': 'application/json' };
const STREAM_HEADERS = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache', 'x-accel-buffering': 'no' };

/** Resolves to nothing if the request is not for this lane. Then no method has run. */
export type HttpFastPath = (
  message: unknown,
  request: HttpRequest,
  origin: Origin,
) => Promise<HttpResponse | undefined> | undefined;

interface Pending {
  id: RequestId;
  origin: Origin;
  /** The SDK found nothing wrong with it. */
  reached: boolean;
  answer(answer: HttpResponse | undefined): void;
  stream?: ReadableStreamDefaultController<Uint8Array>;
}

class ServerOfEra extends LeanServer {
  constructor(parts: ServerParts, era: Era) {
    super(...serverArguments(parts));
    if (era === 'modern') this._negotiatedProtocolVersion = MODERN_VERSION;
  }
}

/** The era of a request whose headers are beyond doubt. Any other is left to the SDK's handler to judge. */
function eraOf({ method, params }: JSONRPCRequest, request: HttpRequest): Era | undefined {
  const version = request.header('mcp-protocol-version') ?? undefined;
  const claimed = params?._meta?.[PROTOCOL_VERSION_META_KEY];
  if (version === MODERN_VERSION && claimed === version) {
    const named = method !== 'tools/call' || request.header('mcp-name') === params?.['name'];
    return named && request.header('mcp-method') === method ? 'modern' : undefined;
  }
  const known = version === undefined || (version < MODERN_VERSION && SUPPORTED_PROTOCOL_VERSIONS.includes(version));
  const accept = request.header('accept');
  const accepts = accept?.includes('application/json') && accept.includes('text/event-stream');
  return claimed === undefined && known && accepts ? 'legacy' : undefined;
}

/** A tool that takes no context says nothing, but a middleware around it may. */
function stream(exchange: Pending, message: JSONRPCMessage): void {
  if (!exchange.stream) {
    const body = new ReadableStream<Uint8Array>({ start: (controller) => void (exchange.stream = controller) });
    exchange.answer(new Response(body, { headers: STREAM_HEADERS }));
  }
  exchange.stream!.enqueue(Buffer.from(`event: message\ndata: ${wireText(message)}\n\n`));
}

function finish(exchange: Pending, message: JSONRPCMessage): void {
  if (!exchange.reached) return exchange.answer(undefined);
  if (exchange.stream) {
    stream(exchange, message);
    return exchange.stream.close();
  }
  const incapable = 'error' in message && message.error.code === ProtocolErrorCode.MissingRequiredClientCapability;
  exchange.answer({ status: incapable ? 400 : 200, headers: JSON_HEADERS, body: wireText(message) });
}

/**
 * Serves `tools/list`, and calls of tools that do not talk, from one long-lived server of the SDK for each era. The
 * SDK's handler makes a server, a transport and web streams for every request, which costs more than the call. These
 * requests leave nothing behind in a server, and each gets an id of the lane's own, so callers never meet.
 */
export function createHttpFastPath(parts: ServerParts): HttpFastPath {
  // A map that grows leaves its old table behind, entries and all, until a full collection. So each is a box to empty.
  const pending = new Map<RequestId | undefined, { exchange?: Pending }>();
  let lastId = 0;

  function forget(id: RequestId | undefined): boolean {
    const box = pending.get(id);
    if (box) box.exchange = undefined;
    return pending.delete(id);
  }

  const send: Transport['send'] = async (message, options) => {
    const isResponse = !('method' in message);
    const id = isResponse ? message.id : options?.relatedRequestId;
    const exchange = pending.get(id)?.exchange;
    if (!exchange) return;
    if (!isResponse) return stream(exchange, message);
    forget(id);
    finish(exchange, { ...message, id: exchange.id });
  };
  const open = (era: Era): { transport: Transport; enter(request: JSONRPCRequest): void } => {
    const transport: Transport = { send, start: async () => {}, close: async () => {} };
    const server = installHandlers(new ServerOfEra(parts, era), parts, ({ mcpReq }) => {
      const exchange = pending.get(mcpReq.id)!.exchange!;
      exchange.reached = true;
      return exchange.origin;
    });
    void server.connect(transport);
    return { transport, enter: requestEntry(server, transport) };
  };
  const lanes = { modern: open('modern'), legacy: open('legacy') };

  function isQuiet({ method, params = {} }: JSONRPCRequest, era: Era): boolean {
    const { name, arguments: args } = params as { name?: unknown; arguments?: Record<string, unknown> };
    if (method !== 'tools/call' || typeof name !== 'string') return method === 'tools/list';
    const { served } = parts.dispatcher;
    return served.findTool(name, args).tool?.talks === false && (era === 'legacy' || !served.mirroredSchema(name));
  }

  return (message, request, origin) => {
    // A span should carry the caller's id for the request, not the lane's.
    if (isTracing() || !isJSONRPCRequest(message)) return undefined;
    const era = eraOf(message, request);
    if (!era || !isQuiet(message, era)) return undefined;
    return new Promise((answer) => {
      const id = ++lastId;
      pending.set(id, { exchange: { id: message.id, origin, reached: false, answer } });
      lanes[era].enter({ ...message, id });
      request.onGone(() => {
        if (!forget(id)) return;
        answer({ status: 499, headers: {} });
        lanes[era].transport.onmessage!({
          jsonrpc: '2.0',
          method: 'notifications/cancelled',
          params: { requestId: id },
        });
      });
    });
  };
}
