import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { isRecord } from '@class2mcp/core/internal';
import { STREAM_ENDED } from './failures.js';

/** Where a page's tools are while the SDK looks at it. */
export const UNCHECKED_TOOLS = 'class2mcp/tools';

/**
 * Works around two habits of the SDK. It refuses a whole list for one odd tool, so the tools pass it under another key.
 * And it waits out the timeout of a request whose HTTP stream has ended, so that request gets an error at once.
 */
export function tap(transport: Transport): Transport {
  const open = new Map<unknown, string>();
  const send = transport.send.bind(transport);

  transport.onmessage = (message: JSONRPCMessage) => {
    if ('method' in message) return;
    const method = open.get(message.id);
    open.delete(message.id);
    if (method === 'tools/list' && 'result' in message && isRecord(message.result)) {
      const { nextCursor, tools, ...rest } = message.result;
      message.result = { ...rest, tools: [], [UNCHECKED_TOOLS]: tools, ...(nextCursor ? { nextCursor } : {}) };
    }
  };

  transport.send = (message, options) => {
    if (!('method' in message)) return send(message, options);
    if (message.method === 'notifications/cancelled') open.delete(message.params?.requestId);
    // The ids of a subscription and of the first probe are text, and the SDK watches those itself.
    if (!('id' in message) || typeof message.id !== 'number') return send(message, options);
    const { id } = message;
    if (!transport.hasPerRequestStream) {
      if (message.method === 'tools/list') open.set(id, message.method);
      return send(message, options);
    }
    open.set(id, message.method);
    options?.requestSignal?.addEventListener('abort', () => open.delete(id));
    const onRequestStreamEnd = (): void => {
      if (!open.has(id)) return;
      const error = { code: -32000, message: 'The connection ended before the answer came.', data: STREAM_ENDED };
      transport.onmessage?.({ jsonrpc: '2.0', id, error });
    };
    return send(message, { ...options, onRequestStreamEnd }).catch((error: unknown) => {
      open.delete(id);
      throw error;
    });
  };
  return transport;
}
