import type { Address } from '../../api/controllers.js';
import { requireMembers } from '../../api/errors/private-member.js';
import type { InternalHost, MakeRuntime } from '../../api/internal-runtime.js';
import { hasFunctions } from '../../api/reflection.js';

interface Router {
  stack: {
    handle: () => unknown;
    route?: { path: Address['path'] | Address['path'][]; methods: Record<string, boolean> };
  }[];
}

interface Express {
  get?(setting: string): unknown;
  /** Express 4 has this, and throws if `router` is read. */
  lazyrouter?: unknown;
  _router?: Router;
  router?: Router;
}

const layersOf = (app: Express): Router['stack'] => (app.lazyrouter ? app._router : app.router)?.stack ?? [];

function routerRoutes(app: Express): Address[] {
  return layersOf(app).flatMap(({ route }) => {
    if (!route) return [];
    requireMembers('Express', { 'route.path': route.path !== undefined, 'route.methods': route.methods }, '');
    const verbs = Object.keys(route.methods).map((verb) => verb.replace('_', ''));
    return [route.path].flat().flatMap((path) => verbs.map((verb) => ({ verb, path })));
  });
}

function host(app: Express): InternalHost {
  return {
    http: app,
    parseQuery: (text) => (app.get?.('query parser fn') as InternalHost['parseQuery'])?.(text),
    matchesRaw: true,
    middleware: () => layersOf(app).map(({ handle }) => handle),
    routerRoutes: () => routerRoutes(app),
  };
}

export default (() => ({
  host: (app) => (typeof app === 'function' && hasFunctions(app, 'handle') ? host(app as Express) : undefined),
})) satisfies MakeRuntime;
