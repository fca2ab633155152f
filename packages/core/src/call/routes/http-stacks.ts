import type { RequestListener, Server } from 'node:http';
import { Server as TlsServer } from 'node:tls';
import { isRecord } from '../../api/json.js';
import type { MountedRoute } from './mounted-route.js';

/** An HTTP framework's application, whichever framework it is. */
export interface HttpStack {
  /** Finishes the application's start, if it has not listened. Nothing can be added to it afterwards. */
  start(): Promise<RequestListener>;
  /** Parses a query as the application does, where that can be asked of it. */
  parseQuery?(text: string): unknown;
  /** The routes on its top-level router, scanned or not. */
  routes?(): MountedRoute[];
  server?: Server;
  close?(): unknown;
}

interface ExpressRouter {
  stack: { route?: { path: unknown; methods: Record<string, boolean> } }[];
}

interface Express extends RequestListener {
  handle: unknown;
  get?(environment: string): unknown;
  /** Express 4 has this, and throws if `router` is read. */
  lazyrouter?: unknown;
  _router?: ExpressRouter;
  router?: ExpressRouter;
}

interface Koa {
  callback(): RequestListener;
  request: object;
  middleware: { router?: { stack: { path: unknown; methods: string[] }[] } }[];
}

interface Fastify {
  server: Server;
  ready(): PromiseLike<unknown>;
  close(): unknown;
}

export const hasFunctions = (value: unknown, ...names: string[]): boolean =>
  Object(value) === value && names.every((name) => typeof (value as Record<string, unknown>)[name] === 'function');

function registered(paths: unknown, verbs: string[]): MountedRoute[] {
  return [paths].flat().flatMap((path) => {
    const address = path instanceof RegExp ? { path: path.source, regex: true as const } : { path: String(path) };
    return verbs.map((verb) => ({ ...address, verb: verb.replace('_', '').toUpperCase(), label: '' }));
  });
}

function expressStack(app: Express): HttpStack {
  return {
    start: async () => app,
    parseQuery: (text) => (app.get?.('query parser fn') as HttpStack['parseQuery'])?.(text),
    routes: () =>
      ((app.lazyrouter ? app._router : app.router)?.stack ?? []).flatMap(({ route }) =>
        route ? registered(route.path, Object.keys(route.methods)) : [],
      ),
  };
}

function koaStack(app: Koa): HttpStack {
  return {
    start: async () => app.callback(),
    parseQuery: (value) => (Object.create(app.request, { querystring: { value } }) as { query: unknown }).query,
    routes: () =>
      app.middleware
        .flatMap(({ router }) => router?.stack ?? [])
        .flatMap(({ path, methods }) => registered(path, methods)),
  };
}

function serverStack(server: Server): HttpStack {
  const inner = (): HttpStack | undefined => stackOf(server.listeners('request')[0]);
  return {
    server,
    start: async () => (request, response) => server.emit('request', request, response),
    parseQuery: (text) => inner()?.parseQuery?.(text),
    routes: () => inner()?.routes?.() ?? [],
  };
}

function fastifyStack(app: Fastify): HttpStack {
  type Options = { querystringParser?: HttpStack['parseQuery']; routerOptions?: Options };
  // `initialConfig` leaves functions out.
  const key = Object.getOwnPropertySymbols(app).find(({ description }) => description === 'fastify.options');
  const options = key && (Reflect.get(app, key) as Options);
  return {
    server: app.server,
    async start() {
      await app.ready();
      return serverStack(app.server).start();
    },
    parseQuery: options?.routerOptions?.querystringParser ?? options?.querystringParser,
    close: () => app.close(),
  };
}

/** By what it can do, since none of these frameworks is a dependency. */
export function stackOf(app: unknown): HttpStack | undefined {
  if (typeof app === 'function') {
    if (hasFunctions(app, 'handle')) return expressStack(app as Express);
    return app.length >= 2 ? { start: async () => app as RequestListener } : undefined;
  }
  if (hasFunctions(app, 'callback', 'createContext')) return koaStack(app as Koa);
  if (hasFunctions(app, 'ready', 'inject', 'route')) return fastifyStack(app as Fastify);
  return hasFunctions(app, 'listen', 'listeners', 'setTimeout') ? serverStack(app as Server) : undefined;
}

export const isEncrypted = ({ server }: HttpStack): boolean => server instanceof TlsServer;

export function parsesNestedQueries(stack: HttpStack): boolean {
  try {
    const parsed = stack.parseQuery?.('a%5Bb%5D=c');
    return isRecord(parsed) && isRecord(parsed['a']);
  } catch {
    return false;
  }
}
