// Ways to see a framework's objects being made without importing it, which would miss the copy inside a bundle.
import { EventEmitter } from 'node:events';

type OnObject = (made: object) => void;

/** Every emitter's constructor calls `init`. Node's own `domain` module wraps it too. */
const emitters = EventEmitter as unknown as { init: (this: object, ...args: unknown[]) => void };
const emitterWatchers = new Set<OnObject>();
let isWrapped = false;

/** Reports each event emitter, before the constructor of its own class has run. Returns the function that ends that. */
export function watchEmitters(onMade: OnObject): () => void {
  const { init } = emitters;
  if (!isWrapped) {
    emitters.init = function (...args) {
      init.apply(this, args);
      for (const watcher of emitterWatchers) watcher(this);
    };
  }
  isWrapped = true;
  emitterWatchers.add(onMade);
  return () => void emitterWatchers.delete(onMade);
}

/** Reports each object that is assigned a new property of this name. Returns the function that ends that. */
export function watchAssignments(name: string, onAssigned: OnObject): () => void {
  Reflect.defineProperty(Object.prototype, name, {
    configurable: true,
    set(this: object, value: unknown) {
      Reflect.defineProperty(this, name, { value, configurable: true, enumerable: true, writable: true });
      onAssigned(this);
    },
  });
  return () => void Reflect.deleteProperty(Object.prototype, name);
}
