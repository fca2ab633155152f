import {
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
} from '@modelcontextprotocol/server';
import type { Era } from '../../call/registry.js';
import { isTracing } from '../telemetry/trace.js';
import { MODERN_VERSION, type Origin } from '../dispatch/exchange.js';
import { installHandlers, serverArguments, type ServerParts } from '../sdk-server.js';
import type { HttpResponse, HttpRequest } from '../http/request.js';
import { acceptsOnlyJson } from '../http/sdk-answer.js';
import { PendingCall } from './pending-call.js';
import { isPlainRequest } from './plain-request.js';
import { LeanServer, pinVersion, requestEntry } from './sdk-internals.js';

/** A silent stream gets a comment at every second tick, which is as often as the SDK sends one. */
const TICK_MS = 7500;

/** Resolves to nothing if the request is not for the fast path. Then no method has run. */
export type HttpFastPath = (
  message: unknown,
  request: HttpRequest,
  origin: Origin,
) => Promise<HttpResponse | undefined> | undefined;

/** The long-lived server of one era. */
interface Lane {
  enter(request: JSONRPCRequest): void;
  cancel(requestId: number): void;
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
  const accepts =
    (accept?.includes('application/json') && accept.includes('text/event-stream')) || acceptsOnlyJson(accept);
  return claimed === undefined && known && accepts ? 'legacy' : undefined;
}

/**
 * Serves `tools/list` and `tools/call` from one long-lived server of the SDK for each era. The SDK's handler makes a
 * server, a transport and web streams for every request, which costs more than the call. These requests leave nothing
 * behind in a server, and each gets an id of our own, so callers never meet.
 */
export function createHttpFastPath(parts: ServerParts): HttpFastPath {
  // A map that grows leaves its old table behind, entries and all, until a full collection. So each is a box to empty.
  const pending = new Map<RequestId | undefined, { call?: PendingCall }>();
  let lastId = 0;
  let ticker: NodeJS.Timeout | undefined;

  function forget(id: RequestId | undefined): PendingCall | undefined {
    const box = pending.get(id);
    const call = box?.call;
    if (box) box.call = undefined;
    pending.delete(id);
    return call;
  }

  function tick(): void {
    for (const { call } of pending.values()) call?.tick();
    if (pending.size > 0) ticker!.refresh();
    else ticker = undefined;
  }

  const send: Transport['send'] = async (message, options) => {
    if ('method' in message) return pending.get(options?.relatedRequestId)?.call?.notify(message);
    const call = forget(message.id);
    if (!call) return;
    message.id = call.id;
    call.finish(message);
  };

  /** An era has no lane until its server is connected, and none at all if the SDK cannot be made to speak it. */
  const lanes: Partial<Record<Era, Lane>> = {};
  async function open(era: Era): Promise<void> {
    const server = installHandlers(new LeanServer(...serverArguments(parts)), parts, ({ mcpReq }) => {
      const call = pending.get(mcpReq.id)!.call!;
      call.reached = true;
      return call.origin;
    });
    if (era === 'modern' && !pinVersion(server, MODERN_VERSION)) return;
    const transport: Transport = { send, start: async () => {}, close: async () => {} };
    await server.connect(transport);
    lanes[era] = {
      enter: requestEntry(server, transport),
      cancel: (requestId) =>
        transport.onmessage!({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } }),
    };
  }
  void Promise.all([open('modern'), open('legacy')]);

  /** Apart from the request's other closures, so that it does not keep the message alive. */
  const cancelling = (lane: Lane, id: number) => (): void => {
    const call = forget(id);
    if (!call) return;
    call.answer({ status: 499, headers: {} });
    lane.cancel(id);
  };

  return (message, request, origin) => {
    // A span should carry the caller's id for the request, not ours.
    if (isTracing() || !isPlainRequest(message)) return undefined;
    const era = eraOf(message, request);
    const lane = era && lanes[era];
    if (!lane) return undefined;
    const { name, arguments: args } = (message.params ?? {}) as { name?: unknown; arguments?: Record<string, unknown> };
    const { served } = parts.dispatcher;
    const isCall = message.method === 'tools/call' && typeof name === 'string';
    const tool = isCall ? served.findTool(name, args).tool : undefined;
    // Only the SDK's handler checks `Mcp-Param-*` headers.
    if (isCall ? !tool || (era === 'modern' && served.mirroredSchema(name)) : message.method !== 'tools/list')
      return undefined;

    return new Promise((answer) => {
      const id = ++lastId;
      const call = new PendingCall(message.id, origin, answer, cancelling(lane, id));
      if (era === 'legacy') {
        call.mayStream = !acceptsOnlyJson(request.header('accept'));
        call.keepsAlive = tool?.talks ?? false;
      }
      pending.set(id, { call });
      ticker ??= setTimeout(tick, TICK_MS).unref();
      lane.enter({ jsonrpc: '2.0', id, method: message.method, params: message.params });
      request.onGone(call.cancel);
    });
  };
}
