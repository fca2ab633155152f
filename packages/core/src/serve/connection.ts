import type { Server, Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { LOCAL_CALLER } from './access/caller.js';
import type { Exchange } from './dispatch/exchange.js';
import { LeanServer } from './fast-path/lean-server.js';
import { exchangeOf, installHandlers, type OriginOf, serverArguments, type ServerParts } from './sdk-server.js';
import { createStdioFastPath } from './fast-path/stdio.js';
import { createSubscriptions, SUBSCRIPTION_METHODS } from './subscriptions.js';

const LOCAL = { caller: LOCAL_CALLER };

/** A server that outlives a request, and so can tell its client of changes. */
export function createLastingServer(parts: ServerParts, originOf: OriginOf, listener?: Exchange): Server {
  const server = installHandlers(new LeanServer(...serverArguments(parts)), parts, originOf);
  const subscriptions = createSubscriptions(parts.dispatcher, server, () => listener);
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
): { close(): Promise<void> } {
  // Despite its name, it serves any transport that carries a single connection.
  return serveStdio(
    ({ era }) => prepare(createLastingServer(parts, () => LOCAL, era === 'modern' ? { ...LOCAL, era } : undefined)),
    { transport },
  );
}

/** As `serveConnection`, for a transport that has checked each message. */
export function serveCheckedConnection(parts: ServerParts, wire: Transport): { close(): Promise<void> } {
  const { transport, watch } = createStdioFastPath(wire);
  return serveConnection(parts, transport, watch);
}
