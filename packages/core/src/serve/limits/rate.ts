import type { Caller } from '../access/caller.js';
import type { Awaitable } from '../../api/json.js';
import { createMemoryStore } from '../store/memory-store.js';
import type { CallCount, Store } from '../../api/store.js';
import { LimitExceeded, type ResolvedLimits } from './limits.js';

/** Counts one call. Throws, or rejects, with `LimitExceeded`. */
export type RateLimit = (caller: Caller) => Awaitable<void>;

/** Gives nothing when there is no rate. While the store is out of reach, each process counts for itself. */
export function createRateLimit({ rate }: ResolvedLimits, store: Store): RateLimit | undefined {
  if (!rate) return undefined;
  const { calls: allowed, perMs } = rate;
  const standIn = createMemoryStore();

  function check({ calls, resetMs }: CallCount): void {
    if (calls <= allowed) return;
    throw new LimitExceeded(
      'rate',
      `Too many calls: the rate limit is ${allowed} in ${perMs} ms. Try again in ${Math.ceil(resetMs / 1000)} s.`,
    );
  }

  return ({ id }) => {
    const counted = store.count(id, perMs);
    return counted instanceof Promise ? counted.catch(() => standIn.count(id, perMs)).then(check) : check(counted);
  };
}
