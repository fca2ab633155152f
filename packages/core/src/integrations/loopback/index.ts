import type { ControllerInfo } from '../../api/controllers.js';
import type { InternalHost, MakeRuntime } from '../../api/internal-runtime.js';
import type { Class } from '../../api/json.js';
import { fromOpenApiPath, joinPaths } from '../../api/paths.js';
import { decoratorFinder, hasFunctions, metadataOf } from '../../api/reflection.js';
import type { HostRoute } from '../../api/runtime.js';

interface Binding {
  key: string;
  valueConstructor?: Class;
  tagMap: Record<string, string | undefined>;
}

interface Context {
  find(filter: (binding: Binding) => boolean): Binding[];
  get(key: string): Promise<object>;
  getBinding(key: string): Binding;
  getSync(key: string): { verb: string; path: string; spec: Record<string, string | undefined> };
}

/** LoopBack's `RestApplication`. Only its public members are read. */
interface Application extends Context {
  state: string;
  boot?(): Promise<unknown>;
  stop(): Promise<unknown>;
  restServer: Context & { requestHandler: object; config: { basePath?: string }; getApiSpec(): Promise<unknown> };
}

const loopbackDecorator = decoratorFinder('@loopback');
const VERBS = ['get', 'post', 'put', 'patch', 'del', 'operation'];

/** A controller has no mark: it is a class with routes. */
const claims = (controller: ControllerInfo): boolean =>
  controller.methods.some((method) => loopbackDecorator(method, ...VERBS)) ||
  Boolean(
    loopbackDecorator(controller, 'api') ??
    metadataOf('loopback:openapi-v3:methods', controller.owner?.prototype) ??
    metadataOf('loopback:openapi-v3:class', controller.owner),
  );

function routesOf({ restServer: server }: Application): HostRoute[] {
  const base = server.config.basePath;
  return server
    .find(({ key }) => key.startsWith('routes.'))
    .map(({ key, tagMap: { controllerBinding } }) => {
      const { verb, path, spec } = server.getSync(key);
      const owner = controllerBinding ? server.getBinding(controllerBinding).valueConstructor : undefined;
      return { verb, path: joinPaths(base, fromOpenApiPath(path)), owner, method: spec['x-operation-name'] };
    });
}

export default (() => {
  let hosted: Application | undefined;
  return {
    claims,
    host(given): InternalHost | undefined {
      if (!hasFunctions(given, 'controller', 'getServer', 'basePath') || !('restServer' in given)) return undefined;
      const app = (hosted = given as Application);
      return {
        http: app.restServer.requestHandler,
        async open() {
          if (app.state === 'created') await app.boot?.();
          // This makes the server bind the routes of its controllers.
          await app.restServer.getApiSpec();
        },
        routes: () => routesOf(app),
        close: () => app.stop(),
      };
    },
    container(type) {
      const app = hosted;
      const [binding] = app?.find(({ valueConstructor }) => valueConstructor === type) ?? [];
      return binding && (() => app!.get(binding.key));
    },
  };
}) satisfies MakeRuntime;
