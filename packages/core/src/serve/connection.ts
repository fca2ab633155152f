import type { Server, Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { LOCAL_CALLER } from './access/caller.js';
import { LeanServer } from './fast-path/sdk-internals.js';
import { exchangeOf, installHandlers, type OriginOf, serverArguments, type ServerParts } from './sdk-server.js';
import { createStdioFastPath } from './fast-path/stdio.js';
import type { StdioTransport } from './stdio/transport.js';
import { createSubscriptions, type Subscriber, SUBSCRIPTION_METHODS } from './subscriptions.js';

const LOCAL = { caller: LOCAL_CALLER };

/** A server that outlives a request, and so can tell its client of changes. */
export function createLastingServer(parts: ServerParts, originOf: OriginOf, subscriber: Subscriber): Server {
  const server = installHandlers(new LeanServer(...serverArguments(parts)), parts, originOf);
  const subscriptions = createSubscriptions(parts.dispatcher, server, subscriber);
  for (const method of parts.capabilities.resources ? SUBSCRIPTION_METHODS : []) {
    server.setRequestHandler(method, ({ params }, context) =>
      subscriptions[method](params.uri, exchangeOf(server, context, originOf(context))),
    );
  }
  server.onclose = parts.store.subscribe(subscriptions.deliver);
  return server;
}

/** Serves whoever started the process, in the era that their first message picks. */
export function serveConnection(
  parts: ServerParts,
  transport: Transport,
  prepare = (server: Server): Server => server,
  originOf: OriginOf = () => LOCAL,
): { close(): Promise<void> } {
  // Despite its name, it serves any transport that carries a single connection.
  return serveStdio(
    ({ era }) => {
      const listener = era === 'modern' ? { ...LOCAL, era } : undefined;
      return prepare(createLastingServer(parts, originOf, { listener: () => listener }));
    },
    { transport },
  );
}

/** As `serveConnection`, for a transport that has checked each message. */
export function serveCheckedConnection(parts: ServerParts, wire: StdioTransport): { close(): Promise<void> } {
  const { transport, watch } = createStdioFastPath(wire);
  return serveConnection(parts, transport, watch, ({ mcpReq }) => ({
    caller: LOCAL_CALLER,
    hold: wire.holdOf(mcpReq.id),
  }));
}
