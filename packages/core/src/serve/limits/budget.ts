// One budget for all that the server holds for its callers: `limits.maxCalls` and `limits.maxHeldBytes`.
import { AsyncResource } from 'node:async_hooks';
import type { Awaitable } from '../../api/json.js';
import type { Caller } from '../access/caller.js';
import { Account, type Cost, Hold, type Ledger } from './hold.js';
import { Busy, LimitExceeded, type ResolvedLimits } from './limits.js';

/** How long work waits for room, and how long a transfer is safe from work that could still wait. */
export const WAIT_MS = 1000;
const MAX_WAITING = 2048;

export interface Budget {
  /** Takes room at once, dropping what has been slow or kept for long. Gives nothing if there is none. */
  tryTake(caller: Caller, cost: Cost): Hold | undefined;
  /** Waits briefly for room. Throws or rejects with `Busy`, or with `LimitExceeded` if `cost` can never fit. */
  take(caller: Caller, cost: Cost): Awaitable<Hold>;
  /**
   * Takes room for something that is kept for later. With `onDrop`, newer work may push it out: the hold is released,
   * and `onDrop` must let go of the thing. Gives nothing if there is no room.
   */
  keep(caller: Caller, bytes: number, onDrop?: () => void): Hold | undefined;
  /** Throws `LimitExceeded` if `cost` is more than this caller may ever hold. */
  assertPossible(caller: Caller, cost: Cost): void;
  /** Calls `listener` in a later turn whenever room has been freed. Returns the function that stops that. */
  onFreed(listener: () => void): () => void;
  /** What all callers hold now. */
  readonly held: Cost;
}

interface Waiter {
  account: Account;
  cost: Cost;
  admit(hold: Hold): void;
}

/** The oldest holds whose loss would free `short`, or nothing if that takes a transfer younger than `minAgeMs`. */
function victimsIn({ droppable }: Account, short: Cost, minAgeMs: number): Hold[] | undefined {
  if (!droppable) return undefined;
  const victims: Hold[] = [];
  const latest = performance.now() - minAgeMs;
  for (const holds of [droppable.transfer, droppable.kept]) {
    for (const hold of holds) {
      if (holds === droppable.transfer ? hold.since > latest : short.calls > 0) return undefined;
      victims.push(hold);
      short.calls -= hold.calls;
      short.bytes -= hold.bytes;
      if (short.calls <= 0 && short.bytes <= 0) return victims;
    }
  }
  return undefined;
}

function makeRoom(account: Account, cost: Cost, minAgeMs: number): boolean {
  if (account.fits(cost)) return true;
  const victims = victimsIn(account, account.shortOf(cost), minAgeMs);
  for (const victim of victims ?? []) victim.drop();
  return victims !== undefined;
}

export function createBudget({ maxCalls, maxHeldBytes }: ResolvedLimits): Budget {
  const whole = { calls: maxCalls, bytes: maxHeldBytes, waiting: MAX_WAITING };
  const half = { calls: Math.max(1, Math.floor(maxCalls / 2)), bytes: maxHeldBytes / 2, waiting: MAX_WAITING / 2 };
  const total = new Account('', whole);
  const accounts = new Map<string, Account>();
  const waiters = new Set<Waiter>();
  const listeners = new Set<() => void>();
  let isWaking = false;

  // Bound, so that work which is woken does not run in the async context of the call that made room for it.
  const wakeSoon = AsyncResource.bind(() => {
    isWaking = true;
    setImmediate(wake);
  });

  function forgetIfIdle({ id, holds, waiting }: Account): void {
    if (holds === 0 && waiting === 0) accounts.delete(id);
  }

  const ledger: Ledger = {
    total,
    settle(account, spared) {
      for (const each of [account, total]) {
        if (each.bytes <= each.max.bytes || !each.droppable) continue;
        for (const holds of [each.droppable.transfer, each.droppable.kept]) {
          for (const hold of holds) {
            if (each.bytes <= each.max.bytes) break;
            if (hold !== spared) hold.drop();
          }
        }
      }
    },
    freed(account) {
      forgetIfIdle(account);
      if (!isWaking && (waiters.size > 0 || listeners.size > 0)) wakeSoon();
    },
  };

  const accountOf = ({ id, local }: Caller): Account => accounts.get(id) ?? new Account(id, local ? whole : half);

  function holdIn(account: Account, cost: Cost, minAgeMs: number): Hold | undefined {
    if (!makeRoom(account, cost, minAgeMs) || !makeRoom(total, cost, minAgeMs)) return undefined;
    accounts.set(account.id, account);
    return new Hold(ledger, account, cost);
  }

  /** One in each turn, so that a quick call's answer is counted before the next call is let in. */
  function wake(): void {
    isWaking = false;
    for (const listener of listeners) listener();
    for (const { account, cost, admit } of waiters) {
      if (!account.fits(cost) || !total.fits(cost)) continue;
      admit(new Hold(ledger, account, cost));
      return wakeSoon();
    }
  }

  const busy = (account: Account, cost: Cost): Busy =>
    new Busy([account, total].some((each) => each.shortOf(cost).calls > 0) ? 'maxCalls' : 'maxHeldBytes');

  function wait(account: Account, cost: Cost): Promise<Hold> {
    if (account.waiting >= account.max.waiting || waiters.size >= MAX_WAITING) throw busy(account, cost);
    accounts.set(account.id, account);
    account.waiting++;
    return new Promise((resolve, reject) => {
      const end = (hold: Hold | undefined): void => {
        clearTimeout(timer);
        waiters.delete(waiter);
        account.waiting--;
        forgetIfIdle(account);
        if (hold) resolve(hold);
        else reject(busy(account, cost));
      };
      const waiter = { account, cost, admit: end };
      const timer = setTimeout(() => end(holdIn(account, cost, 0)), WAIT_MS);
      waiters.add(waiter);
    });
  }

  function assertPossible({ local }: Caller, { calls, bytes }: Cost): void {
    const max = local ? whole : half;
    if (calls > max.calls) {
      throw new LimitExceeded('maxCalls', `The batch is too long: one caller may have ${max.calls} calls at once.`);
    }
    if (bytes <= max.bytes) return;
    const message = `The message would take about ${bytes} bytes of memory, and one caller may hold ${Math.floor(max.bytes)}. Send less at once.`;
    throw new LimitExceeded('maxHeldBytes', message);
  }

  return {
    tryTake: (caller, cost) => holdIn(accountOf(caller), cost, WAIT_MS),
    take(caller, cost) {
      assertPossible(caller, cost);
      const account = accountOf(caller);
      return holdIn(account, cost, WAIT_MS) ?? wait(account, cost);
    },
    keep(caller, bytes, onDrop) {
      const hold = holdIn(accountOf(caller), { calls: 0, bytes }, 0);
      if (onDrop) hold?.allowDrop('kept', onDrop);
      return hold;
    },
    assertPossible,
    onFreed(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    held: total,
  };
}
