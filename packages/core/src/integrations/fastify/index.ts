import type { Server } from 'node:http';
import type { InternalHost, MakeRuntime } from '../../api/internal-runtime.js';
import { hasFunctions } from '../../api/reflection.js';

interface Fastify {
  server: Server;
  ready(): PromiseLike<unknown>;
  close(): Promise<unknown>;
}

interface Options {
  querystringParser?: InternalHost['parseQuery'];
  routerOptions?: Options;
}

function host(app: Fastify): InternalHost {
  // `initialConfig` leaves functions out. Without this private key, queries are sent flat, as its own parser reads them.
  const key = Object.getOwnPropertySymbols(app).find(({ description }) => description === 'fastify.options');
  const options = key && (Reflect.get(app, key) as Options);
  return {
    http: app.server,
    start: async () => app.ready(),
    parseQuery: options?.routerOptions?.querystringParser ?? options?.querystringParser,
    close: () => app.close(),
  };
}

export default (() => ({
  host: (app) => (hasFunctions(app, 'ready', 'inject', 'route') ? host(app as Fastify) : undefined),
})) satisfies MakeRuntime;
