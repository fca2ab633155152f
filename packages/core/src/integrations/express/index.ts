import type { InternalHost, MakeRuntime } from '../../api/internal-runtime.js';
import { hasFunctions } from '../../api/reflection.js';
import { type Express, hidesRoutes, layersOf, probeRouter, routesIn } from './router.js';

function host(app: Express): InternalHost {
  probeRouter(app);
  return {
    http: app,
    parseQuery: (text) => (app.get?.('query parser fn') as InternalHost['parseQuery'])?.(text),
    matchesRaw: true,
    middleware: () => layersOf(app).map(({ handle }) => handle),
    routerRoutes: () => routesIn(layersOf(app)),
    hidesRoutes: () => hidesRoutes(layersOf(app)),
  };
}

export default (() => ({
  host: (app) => (typeof app === 'function' && hasFunctions(app, 'handle') ? host(app as Express) : undefined),
})) satisfies MakeRuntime;
