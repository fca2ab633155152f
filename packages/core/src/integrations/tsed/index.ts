import type { ControllerInfo } from '../../api/controllers.js';
import { showsClientErrors } from '../../api/errors/client-error.js';
import { requireMembers } from '../../api/errors/private-member.js';
import type { InternalHost, MakeRuntime } from '../../api/internal-runtime.js';
import type { Class } from '../../api/json.js';
import { decoratorFinder, hasFunctions, metadataOf } from '../../api/reflection.js';
import type { HostRoute } from '../../api/runtime.js';

interface Provider {
  token: unknown;
  useClass?: Class;
}

interface Layer {
  method: string;
  path: string | RegExp;
  provider?: Provider;
  opts: { propertyKey?: string };
}

/** Ts.ED's `PlatformBuilder`. */
interface Platform {
  bootstrap(): Promise<unknown>;
  stop(): Promise<unknown>;
  app: { getApp(): object };
  platform: { getLayers(): Layer[] };
  injector: { providers: Map<unknown, Provider>; get(token: unknown): object };
}

const tsedDecorator = decoratorFinder('@tsed');
const VERBS = ['Get', 'Post', 'Put', 'Patch', 'Delete', 'Head', 'Options', 'All'];

/** The store also shows a controller that a decorator of the project's own has made. */
const claims = (controller: ControllerInfo): boolean =>
  tsedDecorator(controller, 'Controller') !== undefined ||
  metadataOf<Map<string, unknown>>('tsed:class:store', controller.owner)?.has('path') === true;

/** With the mounts, and the paths of parent controllers. */
function routesOf({ platform }: Platform): HostRoute[] {
  const layers = platform.getLayers().filter(({ method }) => method !== 'use' && method !== 'statics');
  const members = {
    'layer.path': layers.every(({ path }) => path !== undefined),
    'layer.method': layers.every(({ method }) => method),
    'layer.provider': layers.every(({ provider, opts }) => provider ?? !opts?.propertyKey),
    'layer.opts.propertyKey': layers.every(({ provider }) => !provider) || layers.some(({ opts }) => opts?.propertyKey),
  };
  requireMembers('Ts.ED', members, 'Or serve it through "routes.url".');
  return layers.map(({ method: verb, path, provider, opts }) => ({
    verb,
    path,
    owner: provider?.useClass,
    method: opts.propertyKey,
  }));
}

export default (() => {
  let hosted: Platform | undefined;
  return {
    ...showsClientErrors(({ type, status, message }) => type === 'HTTP_EXCEPTION' && { status, detail: message })(),
    claims,
    hasRoute: (method) => tsedDecorator(method, ...VERBS) !== undefined,
    host(app): InternalHost | undefined {
      if (!hasFunctions(app, 'bootstrap', 'callback', 'addControllers', 'stop')) return undefined;
      const platform = (hosted = app as Platform);
      return {
        http: platform.app.getApp(),
        // It keeps the first list of layers that it gives, so that must not be asked for any earlier.
        open: () => platform.bootstrap(),
        routes: () => routesOf(platform),
        close: () => platform.stop(),
      };
    },
    container(type) {
      const injector = hosted?.injector;
      if (!injector) return undefined;
      requireMembers('Ts.ED', { 'injector.providers': injector.providers }, 'Or give the "resolve" option.');
      const provider =
        injector.providers.get(type) ?? [...injector.providers.values()].find(({ useClass }) => useClass === type);
      return provider && (() => injector.get(provider.token));
    },
  };
}) satisfies MakeRuntime;
