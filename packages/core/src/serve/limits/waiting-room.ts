// Where work waits, briefly, for room in the budget.
import { AsyncResource } from 'node:async_hooks';
import type { Account } from './hold.js';

const WAIT_MS = 1000;
/** While its caller's earlier work is moving on, work waits again in place of pushing it out. This often at most. */
const MAX_WAITS = 8;
/** One caller gets half of these places. */
const MAX_WAITING = 2048;

/** Takes the room if it is there, or can be had by dropping transfers that have not moved for `minAgeMs`. */
export type Attempt = (minAgeMs: number) => boolean;

/** Calls `listener` if the caller goes away. */
export type OnGone = (listener: () => void) => void;

export interface WaitingRoom {
  /** Resolves to whether an attempt succeeded. The last one drops whatever can be dropped. */
  wait(account: Account, attempt: Attempt, onGone?: OnGone): Promise<boolean>;
  /** Room has been freed. */
  freed(): void;
  onFreed(this: void, listener: () => void): () => void;
}

export function createWaitingRoom(): WaitingRoom {
  const waiters = new Set<() => boolean>();
  const listeners = new Set<() => void>();
  let isWaking = false;

  // Bound, so that work which is woken does not run in the async context of the call that made room for it.
  const wakeSoon = AsyncResource.bind(() => {
    isWaking = true;
    setImmediate(wake);
  });

  /** One in each turn, so that a quick call's answer is counted before the next call is let in. */
  function wake(): void {
    isWaking = false;
    for (const listener of listeners) listener();
    for (const admit of waiters) if (admit()) return wakeSoon();
  }

  return {
    async wait(account, attempt, onGone) {
      if (account.waiting >= MAX_WAITING / 2 || waiters.size >= MAX_WAITING) return false;
      return new Promise((resolve) => {
        let { progress } = account;
        let waits = 1;
        const end = (succeeded: boolean): void => {
          if (!waiters.delete(admit)) return;
          clearTimeout(timer);
          account.waiting--;
          resolve(succeeded);
        };
        const admit = (): boolean => {
          if (!attempt(Infinity)) return false;
          account.progress++;
          end(true);
          return true;
        };
        const timer = setTimeout(() => {
          if (account.progress === progress || waits++ === MAX_WAITS) return end(attempt(0));
          ({ progress } = account);
          timer.refresh();
        }, WAIT_MS);
        account.waiting++;
        waiters.add(admit);
        onGone?.(() => end(false));
      });
    },
    freed() {
      if (!isWaking && (waiters.size > 0 || listeners.size > 0)) wakeSoon();
    },
    onFreed(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
