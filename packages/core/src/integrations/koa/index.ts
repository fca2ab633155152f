import type { RequestListener } from 'node:http';
import type { Address } from '../../api/controllers.js';
import { requireMembers } from '../../api/errors/private-member.js';
import type { InternalHost, MakeRuntime } from '../../api/internal-runtime.js';
import { hasFunctions } from '../../api/reflection.js';

interface Koa {
  callback(): RequestListener;
  request: object;
  middleware: { router?: { stack: { path: Address['path'] | Address['path'][]; methods: string[] }[] } }[];
}

/** Those of @koa/router, whose members are private. */
function routesOf({ middleware }: Koa): Address[] {
  const routers = middleware.flatMap(({ router }) => router ?? []);
  const layers = routers.flatMap(({ stack }) => stack ?? []);
  const members = {
    stack: routers.every(({ stack }) => stack),
    'layer.path': layers.every(({ path }) => path !== undefined),
    'layer.methods': layers.every(({ methods }) => methods),
  };
  requireMembers("Koa's router", members, 'Or serve it through "routes.url".');
  return layers.flatMap(({ path: paths, methods }) =>
    [paths].flat().flatMap((path) => methods.map((verb) => ({ verb, path }))),
  );
}

function host(app: Koa): InternalHost {
  let listener: RequestListener;
  return {
    http: ((request, response) => listener(request, response)) satisfies RequestListener,
    start: () => (listener = app.callback()),
    parseQuery: (value) => (Object.create(app.request, { querystring: { value } }) as { query: unknown }).query,
    matchesRaw: true,
    routerRoutes: () => routesOf(app),
  };
}

export default (() => ({
  host: (app) => (hasFunctions(app, 'callback', 'createContext') ? host(app as Koa) : undefined),
})) satisfies MakeRuntime;
