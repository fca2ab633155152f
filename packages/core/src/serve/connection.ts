import type { Server, Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { LOCAL_CALLER } from './access/caller.js';
import type { Exchange } from './dispatch/exchange.js';
import { LeanServer } from './fast-path/lean-server.js';
import { exchangeOf, installHandlers, type OriginOf, serverArguments, type Service } from './sdk-server.js';
import { createShortCut } from './fast-path/stdio.js';
import { createSubscriptions, SUBSCRIPTION_METHODS } from './subscriptions.js';

const LOCAL = { caller: LOCAL_CALLER };

/** A server that outlives a request, and so can tell its client of changes. */
export function createLastingServer(service: Service, originOf: OriginOf, listener?: Exchange): Server {
  const server = installHandlers(new LeanServer(...serverArguments(service)), service, originOf);
  const subscriptions = createSubscriptions(service.dispatcher, server, () => listener);
  for (const method of service.capabilities.resources ? SUBSCRIPTION_METHODS : []) {
    server.setRequestHandler(method, ({ params }, context) =>
      subscriptions[method](params.uri, exchangeOf(server, context, originOf(context))),
    );
  }
  server.onclose = service.store.subscribe(subscriptions.deliver);
  return server;
}

/** Serves whoever started the process, in the era that their first message picks. */
export function serveConnection(
  service: Service,
  transport: Transport,
  prepare = (server: Server): Server => server,
): { close(): Promise<void> } {
  // Despite its name, it serves any transport that carries a single connection.
  return serveStdio(
    ({ era }) => prepare(createLastingServer(service, () => LOCAL, era === 'modern' ? { ...LOCAL, era } : undefined)),
    { transport },
  );
}

/** As `serveConnection`, for a transport that has checked each message. */
export function serveCheckedConnection(service: Service, wire: Transport): { close(): Promise<void> } {
  const { transport, watch } = createShortCut(wire);
  return serveConnection(service, transport, watch);
}
