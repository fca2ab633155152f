import type { Awaitable } from '../api/json.js';

const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | null | undefined)?.then === 'function';

/** `await`, without a turn of the microtask queue for a value that is there already. */
export function andThen<T, R>(value: Awaitable<T>, proceed: (value: T) => Awaitable<R>): Awaitable<R> {
  return isThenable(value) ? Promise.resolve(value as Promise<T>).then(proceed) : proceed(value);
}

/** Makes a value on first use, and once that has settled gives it with no promise. A failure is tried again. */
export function once<T>(make: () => Awaitable<T>): () => Awaitable<T> {
  let made: { value: Awaitable<T> } | undefined;
  return () => {
    if (made) return made.value;
    const value = make();
    made = { value };
    if (value instanceof Promise) {
      value.then(
        (settled: T) => (made = { value: settled }),
        () => (made = undefined),
      );
    }
    return value;
  };
}

/** Makes a value on first use. */
export function lazy<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}
