import type { Awaitable } from '../../api/json.js';
import { LimitExceeded } from './limits.js';

// A longer delay makes a timer fire at once.
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Rejects with `LimitExceeded` when the time is up, and then calls `abort`. A value that is already there costs no
 * timer. The timer lasts until `running` settles, so `running` should also settle when the call is cancelled.
 * `spentMs` of the time have gone already.
 */
export function withinTime<T>(
  running: Awaitable<T>,
  timeoutMs: number,
  abort: (reason: LimitExceeded) => void,
  spentMs = 0,
): Awaitable<T> {
  if (!(running instanceof Promise) || timeoutMs > LONGEST_TIMER_MS) return running;
  return new Promise<T>((resolve, reject) => {
    const timer = setTimeout(
      () => {
        const reason = new LimitExceeded(
          'timeoutMs',
          `The call timed out: the limit is ${timeoutMs} ms. Some of its work may have been done.`,
        );
        reject(reason);
        abort(reason);
      },
      Math.max(1, timeoutMs - Math.floor(spentMs)),
    );
    running.then(
      (value) => {
        clearTimeout(timer);
        resolve(value);
      },
      (error: unknown) => {
        clearTimeout(timer);
        reject(error);
      },
    );
  });
}
