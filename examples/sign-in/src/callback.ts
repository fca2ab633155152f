import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Callback {
  url: string;
  /** Resolves to the query with which the browser comes back from the sign-in page. */
  next(page: URL, signal: AbortSignal): Promise<URLSearchParams>;
  close(): void;
}

/** Listens on a free loopback port for the browser. */
export async function listenForCallback(): Promise<Callback> {
  const arrivals = new EventEmitter();
  const server = createServer((request, response) => {
    const query = new URLSearchParams(request.url?.split('?')[1]);
    const isAwaited = arrivals.emit(`state ${query.get('state')}`, query);
    response.writeHead(isAwaited ? 200 : 404, { 'content-type': 'text/plain' });
    response.end(isAwaited ? 'You can close this page.' : 'No sign-in is waiting for this.');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    async next(page, signal) {
      const [query] = await once(arrivals, `state ${page.searchParams.get('state')}`, { signal });
      return query as URLSearchParams;
    },
    close: () => server.close().closeAllConnections(),
  };
}
