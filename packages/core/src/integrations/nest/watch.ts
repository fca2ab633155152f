import type { ApplicationWatcher } from '../../api/application-watcher.js';
import { types } from 'node:util';

interface Application {
  init(): Promise<unknown>;
  getHttpServer(): unknown;
  getHttpAdapter(): { getInstance(): unknown };
}

const isApplication = (target: object): target is Application =>
  !types.isProxy(target) && ['getHttpAdapter', 'getHttpServer', 'init'].every((name) => name in target);

/**
 * `NestFactory.create` puts each application in a `Proxy`, and is seen doing so. Importing Nest to wrap its classes would
 * miss the copy inside a bundle, and would load it before the entry has set up its tracing.
 */
export const watchNest: ApplicationWatcher = (beforeStart) => {
  const apps = new Set<Application>();
  const note = (app: Application): void => {
    apps.add(app);
    const init = app.init.bind(app);
    app.init = async () => {
      app.init = init;
      await beforeStart(app);
      return init();
    };
  };
  const RealProxy = Proxy;
  globalThis.Proxy = new RealProxy(RealProxy, {
    construct(_, [target, handler]: [object, ProxyHandler<object>]) {
      const proxy = new RealProxy(target, handler);
      if (isApplication(target) && !apps.has(target)) note(target);
      return proxy;
    },
  });
  return {
    applicationOf: ({ server, listener }) =>
      [...apps].find((app) => app.getHttpServer() === server || app.getHttpAdapter().getInstance() === listener),
    stop: () => void (globalThis.Proxy = RealProxy),
  };
};
