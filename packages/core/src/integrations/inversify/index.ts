import { requireMembers } from '../../api/errors/private-member.js';
import type { InternalHost, MakeRuntime } from '../../api/internal-runtime.js';
import { decoratorFinder, hasFunctions, metadataOf } from '../../api/reflection.js';
import { type Container, isContainer, providerOf } from './container.js';

/** The `InversifyExpressServer` of inversify-express-utils. Both fields are private. */
interface Server {
  _app: object;
  _container: Container;
  build(): unknown;
}

const expressUtilsDecorator = decoratorFinder('inversify-express-utils');
const VERBS = [
  'all',
  'httpGet',
  'httpPost',
  'httpPut',
  'httpPatch',
  'httpHead',
  'httpDelete',
  'httpOptions',
  'httpMethod',
];

export default (() => {
  const containers: Container[] = [];
  return {
    claims: (controller) =>
      Boolean(
        expressUtilsDecorator(controller, 'controller') ??
        metadataOf('inversify-express-utils:controller', controller.owner),
      ),
    hasRoute: (method) => expressUtilsDecorator(method, ...VERBS) !== undefined,
    host(app): InternalHost | undefined {
      if (!hasFunctions(app, 'build', 'setConfig', 'setErrorConfig')) return undefined;
      const server = app as Server;
      const members = { _app: server._app, _container: isContainer(server._container) };
      requireMembers('inversify-express-utils', members, 'Or give "routes.app" what build() returns.');
      containers.push(server._container);
      // `build` binds this, and throws if it is called twice.
      const isBuilt = (): boolean => server._container.isBound(Symbol.for('HttpContext'));
      return { http: server._app, start: () => isBuilt() || server.build() };
    },
    adopt: (service) => isContainer(service) && containers.push(service) > 0,
    container: (type) => providerOf(containers, type),
  };
}) satisfies MakeRuntime;
