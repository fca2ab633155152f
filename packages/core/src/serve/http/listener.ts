import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { type AddressInfo, isIPv6, Server as NetServer, type Socket } from 'node:net';
import { messageOf, ProjectError } from '../../api/errors/problem.js';

/** Longer than the 60 s for which load balancers commonly keep an idle connection, so that they close it first. */
const KEEP_ALIVE_MS = 65_000;
/** How long a caller has to read its last answer. */
const FLUSH_MS = 5000;

export interface Listener {
  /** Such as `http://127.0.0.1:3000`. */
  origin: string;
  /** Takes no new connections, and leaves the open ones alone. */
  stopAccepting(): void;
  close(): Promise<void>;
}

function listenError(error: unknown, host: string, port: number): ProjectError {
  const problem =
    (error as NodeJS.ErrnoException).code === 'EADDRINUSE'
      ? {
          code: 'port-in-use',
          message: `Port ${port} on ${host} is already in use.`,
          fix: 'Stop what is listening there, or choose another port. Port 0 picks a free one.',
        }
      : {
          code: 'cannot-listen',
          message: `Cannot listen on port ${port} of ${host}: ${messageOf(error)}`,
          fix: 'Give an address of this machine, and a port from 1024 to 65535.',
        };
  return new ProjectError(problem, { cause: error });
}

export async function openListener(handler: RequestListener, host: string, port: number): Promise<Listener> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, handler);
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  const dropIdle = (): void => {
    server.closeIdleConnections();
    // Node does not count a connection as idle before its first request.
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  };
  try {
    await once(server.listen(port, host.replace(/^\[(.*)\]$/, '$1')), 'listening');
  } catch (error) {
    throw listenError(error, host, port);
  }
  const closed = new Promise((resolve) => server.once('close', resolve));
  // No client can connect to "every address".
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return {
    origin: `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${(server.address() as AddressInfo).port}`,
    // The HTTP server's own `close` also drops idle connections, on which a request may already be on its way.
    stopAccepting: () => void NetServer.prototype.close.call(server),
    async close() {
      const sweep = setInterval(dropIdle, 20);
      const cutOff = setTimeout(() => server.closeAllConnections(), FLUSH_MS);
      server.close();
      await closed;
      clearInterval(sweep);
      clearTimeout(cutOff);
    },
  };
}
