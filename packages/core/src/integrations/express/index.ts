import type { InternalHost, MakeRuntime } from '../../api/internal-runtime.js';
import { hasFunctions } from '../../api/reflection.js';
import { type Express, hidesRoutes, layersOf, middlewareIn, probeRouter, routesIn } from './router.js';

function host(app: Express): InternalHost {
  probeRouter(app);
  return {
    http: app,
    parseQuery: (text) => (app.get?.('query parser fn') as InternalHost['parseQuery'])?.(text),
    matchesRaw: true,
    middleware: (route) => middlewareIn(layersOf(app), route),
    routerRoutes: () => routesIn(layersOf(app)),
    hidesRoutes: () => hidesRoutes(layersOf(app)),
  };
}

export default (() => ({
  host: (app) => (typeof app === 'function' && hasFunctions(app, 'handle') ? host(app as Express) : undefined),
})) satisfies MakeRuntime;
