import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { isRecord } from '@class2mcp/core/internal';
import { STREAM_ENDED } from './failures.js';

/** The key under which a page of tools, as the server sent it, gets past the SDK's checks. */
export const UNCHECKED_PAGE = 'class2mcp/page';

export interface OpenRequest {
  method: string;
  params?: Record<string, unknown>;
  /** Closes its HTTP response, where the SDK would not. */
  stream?: AbortController;
}

/**
 * Works around three habits of the SDK. It refuses a whole list for one odd tool, so the page passes under another key.
 * It waits out the timeout of a request whose HTTP stream has ended, so that request gets an error at once. And it
 * leaves the response of a cancelled 2025 request open. `open` gets each request that awaits its answer, by id.
 */
export function tap(transport: Transport, open: Map<unknown, OpenRequest>): Transport {
  const send = transport.send.bind(transport);

  transport.onmessage = (message: JSONRPCMessage) => {
    if ('method' in message) return;
    const request = open.get(message.id);
    open.delete(message.id);
    if (request?.method === 'tools/list' && 'result' in message && isRecord(message.result)) {
      const { nextCursor: _cursor, ...rest } = message.result;
      message.result = { ...rest, tools: [], [UNCHECKED_PAGE]: message.result };
    }
  };

  transport.send = (message, options) => {
    if (!('method' in message)) return send(message, options);
    const { method, params } = message;
    if (method === 'notifications/cancelled') {
      open.get(params?.requestId)?.stream?.abort();
      open.delete(params?.requestId);
    }
    // The ids of a subscription and of the first probe are text, and the SDK watches those itself.
    if (!('id' in message) || typeof message.id !== 'number') return send(message, options);
    const { id } = message;
    if (!transport.hasPerRequestStream) {
      if (method === 'tools/list') open.set(id, { method });
      return send(message, options);
    }
    const stream = options?.requestSignal ? undefined : new AbortController();
    open.set(id, { method, params, stream });
    options?.requestSignal?.addEventListener('abort', () => open.delete(id));
    const onRequestStreamEnd = (): void => {
      if (!open.has(id)) return;
      const error = { code: -32000, message: 'The connection ended before the answer came.', data: STREAM_ENDED };
      transport.onmessage?.({ jsonrpc: '2.0', id, error });
    };
    const requestSignal = options?.requestSignal ?? stream?.signal;
    return send(message, { ...options, requestSignal, onRequestStreamEnd }).catch((error: unknown) => {
      open.delete(id);
      throw error;
    });
  };
  return transport;
}
