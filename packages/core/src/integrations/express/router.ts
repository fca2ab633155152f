// All that is read of Express's private members.
import type { Address } from '../../api/controllers.js';
import { requireMembers } from '../../api/errors/private-member.js';
import { hasFunctions } from '../../api/reflection.js';

export interface Layer {
  handle: (() => unknown) & { stack?: Layer[] };
  route?: { path: Address['path'] | Address['path'][]; methods: Record<string, boolean>; stack?: Layer[] };
  /** Express 4 keeps where a router is mounted as this, and Express 5 only whether that is the root. */
  regexp?: RegExp & { fast_slash?: boolean };
  slash?: boolean;
}

interface Router {
  stack: Layer[];
  route(path: string): { get(handler: () => void): unknown };
}

export interface Express {
  get?(setting: string): unknown;
  /** Express 4 has this, which makes `_router`. */
  lazyrouter?(): void;
  _router?: Router;
  router?: Router;
}

function routerOf(app: Express): Router | undefined {
  if (app.lazyrouter) return app._router;
  try {
    return app.router;
  } catch {
    // Express 4 throws if this is read.
    return undefined;
  }
}

export const layersOf = (app: Express): Layer[] => routerOf(app)?.stack ?? [];

/** Adds a route to a stand-in for the router, and refuses an Express in which that route cannot be seen. */
export function probeRouter(app: Express): void {
  // Connect, and others that take middleware as Express does, have no routes to list.
  if (!hasFunctions(app, 'engine', 'route')) return;
  const standIn = Object.create(app) as Express;
  standIn.lazyrouter?.();
  const router = routerOf(standIn.lazyrouter ? standIn : app);
  const wayOut = 'Or serve it through "routes.url".';
  requireMembers('Express', { 'router.stack': Array.isArray(router?.stack) }, wayOut);
  const scratch = Object.create(router!, { stack: { value: [] } }) as Router;
  scratch.route('/probe').get(() => undefined);
  const { route } = scratch.stack[0] ?? {};
  requireMembers(
    'Express',
    { 'route.path': route?.path === '/probe', 'route.methods': route?.methods?.['get'] },
    wayOut,
  );
}

/** The path that a nested router is mounted at, if it is known and has no variable. */
function mountOf({ regexp, slash }: Layer): string | undefined {
  if (slash ?? regexp?.fast_slash) return '';
  return /^\^((?:\\[/.-]|[\w-])+)\\\/\?\(\?=\\\/\|\$\)$/.exec(regexp?.source ?? '')?.[1]!.replaceAll('\\', '');
}

export function routesIn(layers: Layer[], prefix = ''): Address[] {
  return layers.flatMap((layer) => {
    const { route, handle } = layer;
    const mount = handle.stack && mountOf(layer);
    if (!route) return mount === undefined ? [] : routesIn(handle.stack!, prefix + mount);
    const verbs = Object.keys(route.methods).map((verb) => verb.replace('_', ''));
    const paths = [route.path].flat().map((path) => {
      if (typeof path === 'string') return prefix + path;
      return prefix ? new RegExp(path.source.replace(/^\^/, () => `^${prefix}`)) : path;
    });
    return paths.flatMap((path) => verbs.map((verb) => ({ verb, path })));
  });
}

export function middlewareIn(layers: Layer[], { verb, path }: Address): Layer['handle'][] {
  return layers
    .flatMap(({ route, handle }) => {
      if (!route) return { handle };
      return route.path === path && route.methods[verb.toLowerCase()] ? (route.stack ?? []) : [];
    })
    .map(({ handle }) => handle);
}

/** Whether it holds another application, or a router whose place is not known. */
export function hidesRoutes(layers: Layer[]): boolean {
  return layers.some((layer) => {
    const { stack, name } = layer.handle;
    return stack
      ? mountOf(layer) === undefined || hidesRoutes(stack)
      : name === 'mounted_app' || 'handle' in layer.handle;
  });
}
