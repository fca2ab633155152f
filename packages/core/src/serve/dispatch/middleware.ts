import type { Middleware } from '../../api/options/options.js';
import { type Awaitable, isRecord } from '../../api/json.js';

type Call = Parameters<Middleware>[0];
type Result = Awaited<ReturnType<Middleware>>;

/** Rejects when the signal aborts, even if `invoke` never settles. */
export function untilAborted<T>(invoke: () => Awaitable<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    (async () => invoke())()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

/** The first middleware is the outermost. */
export function throughMiddleware(
  chain: readonly Middleware[],
  call: Call,
  invoke: () => Awaitable<Result>,
): Promise<Result> {
  async function from(position: number): Promise<Result> {
    const middleware = chain[position];
    // A method that asks a question never returns, but a middleware's `finally` has to run.
    if (!middleware) return untilAborted(invoke, call.context.signal);
    const result = await middleware(call, () => from(position + 1));
    if (isRecord(result)) return result;
    throw new TypeError(`middleware[${position}] returned no result. Return what next() resolves to.`);
  }
  return from(0);
}
