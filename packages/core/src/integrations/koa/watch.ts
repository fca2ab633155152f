import { EventEmitter } from 'node:events';
import type { ApplicationWatcher } from '../../api/application-watcher.js';

interface Koa {
  callback?(): unknown;
  createContext?: unknown;
}

/** Every emitter's constructor calls `init`. Node's own `domain` module wraps it too. */
const emitters = EventEmitter as unknown as { init: (this: Koa, ...args: unknown[]) => void };

/** A Koa listener does not show its application, so each one is noted as `callback` makes it. Koa is an emitter. */
export const watchKoa: ApplicationWatcher = () => {
  const apps = new Map<unknown, object>();
  const { init } = emitters;
  function watchedInit(this: Koa, ...args: unknown[]): void {
    init.apply(this, args);
    if (!('createContext' in this) || typeof this.callback !== 'function') return;
    const callback = this.callback.bind(this);
    const value = (): unknown => {
      const listener = callback();
      apps.set(listener, this);
      return listener;
    };
    Object.defineProperty(this, 'callback', { value, configurable: true, writable: true });
  }
  emitters.init = watchedInit;
  return {
    applicationOf: ({ listener }) => apps.get(listener),
    stop() {
      if (emitters.init === watchedInit) emitters.init = init;
    },
  };
};
