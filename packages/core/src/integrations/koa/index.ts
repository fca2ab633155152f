import type { RequestListener } from 'node:http';
import type { Address } from '../../api/controllers.js';
import type { InternalHost, MakeRuntime } from '../../api/internal-runtime.js';
import { hasFunctions } from '../../api/reflection.js';

interface Koa {
  callback(): RequestListener;
  request: object;
  middleware: { router?: { stack: { path: Address['path'] | Address['path'][]; methods: string[] }[] } }[];
}

function host(app: Koa): InternalHost {
  let listener: RequestListener;
  return {
    http: ((request, response) => listener(request, response)) satisfies RequestListener,
    start: () => (listener = app.callback()),
    parseQuery: (value) => (Object.create(app.request, { querystring: { value } }) as { query: unknown }).query,
    matchesRaw: true,
    routerRoutes: () =>
      app.middleware
        .flatMap(({ router }) => router?.stack ?? [])
        .flatMap(({ path: paths, methods }) =>
          [paths].flat().flatMap((path) => methods.map((verb) => ({ verb, path }))),
        ),
  };
}

export default (() => ({
  host: (app) => (hasFunctions(app, 'callback', 'createContext') ? host(app as Koa) : undefined),
})) satisfies MakeRuntime;
