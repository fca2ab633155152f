import type { CallContext } from '../../api/context.js';

interface Observable {
  subscribe(observer: { next(value: unknown): void; error(error: unknown): void; complete(): void }): {
    unsubscribe(): void;
  };
}

/** By the mark that Observable libraries share, since an entity may have a `subscribe` method too. */
function isObservable(value: unknown): value is Observable {
  if (typeof (value as Partial<Observable> | null | undefined)?.subscribe !== 'function') return false;
  const { observable } = Symbol as { observable?: symbol };
  return '@@observable' in (value as object) || (observable !== undefined && observable in (value as object));
}

/** An Observable's last value, or any other value as it is. A call that is cancelled unsubscribes. */
export function lastValue(value: unknown, context: CallContext): unknown {
  if (!isObservable(value)) return value;
  const { signal } = context;
  signal.throwIfAborted();
  let abort = (): void => {};
  return new Promise((resolve, reject) => {
    let last: unknown;
    const subscription = value.subscribe({
      next: (item) => (last = item),
      error: reject,
      complete: () => resolve(last),
    });
    abort = () => {
      subscription.unsubscribe();
      reject(signal.reason);
    };
    signal.addEventListener('abort', abort, { once: true });
  }).finally(() => signal.removeEventListener('abort', abort));
}
