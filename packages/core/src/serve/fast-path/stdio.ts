import type { JSONRPCMessage, JSONRPCRequest, Server, Transport } from '@modelcontextprotocol/server';
import { requestEntry } from './sdk-internals.js';

export interface StdioFastPath {
  /** For `serveStdio`, in place of the wire. */
  transport: Transport;
  /** Must be told of each server before `serveStdio` connects it. */
  watch(this: void, server: Server): Server;
}

const isCall = (message: JSONRPCMessage): message is JSONRPCRequest =>
  'id' in message && 'method' in message && message.method === 'tools/call';

/**
 * `serveStdio` sorts each message again, in both directions, by trying schemas until one fits. Once it has given a call
 * to a server, the era is settled and that server has the connection, so later calls and their results go straight
 * between that server and `wire`. `wire` must give only valid JSON-RPC messages.
 */
export function createStdioFastPath(wire: Transport): StdioFastPath {
  let enter: ((request: JSONRPCRequest) => void) | undefined;
  /** `serveStdio` may still hold a message, which a call must not overtake. It empties its queue within a turn. */
  let isQueued = false;

  wire.onmessage = (message) => {
    if (enter && !isQueued && isCall(message)) return enter(message);
    if (!isQueued) setImmediate(() => (isQueued = false));
    isQueued = true;
    transport.onmessage?.(message);
  };
  wire.onclose = () => {
    enter = undefined;
    transport.onclose?.();
  };
  const transport: Transport = {
    start: () => wire.start(),
    send: (message) => wire.send(message),
    close: () => wire.close(),
    setProtocolVersion: (version) => wire.setProtocolVersion?.(version),
  };

  function watch(server: Server): Server {
    const connect = server.connect.bind(server);
    server.connect = (channel) => {
      const send = channel.send.bind(channel);
      // The SDK keeps a handler that is there already.
      channel.onmessage = (message) => {
        if (isCall(message)) enter ??= requestEntry(server, channel);
      };
      channel.send = (message, options) => (enter && 'result' in message ? wire.send(message) : send(message, options));
      return connect(channel);
    };
    return server;
  }

  return { transport, watch };
}
