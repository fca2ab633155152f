import type { ApplicationWatcher } from '../../api/application-watcher.js';
import { hasFunctions } from '../../api/reflection.js';
import { watchEmitters } from '../../api/watch-objects.js';

/** A Koa listener does not show its application, so each one is noted as `callback` makes it. Koa is an emitter. */
export const watchKoa: ApplicationWatcher = () => {
  const apps = new Map<unknown, object>();
  const stop = watchEmitters((made) => {
    if (!('createContext' in made) || !hasFunctions(made, 'callback')) return;
    const callback = (made as unknown as { callback(): unknown }).callback.bind(made);
    const value = (): unknown => {
      const listener = callback();
      apps.set(listener, made);
      return listener;
    };
    Object.defineProperty(made, 'callback', { value, configurable: true, writable: true });
  });
  return { applicationOf: ({ listener }) => apps.get(listener), stop };
};
