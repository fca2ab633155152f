// One budget for all that the server holds for its callers: `limits.maxCalls` and `limits.maxHeldBytes`.
import type { Caller } from '../access/caller.js';
import { Account, type Cost, Hold, type Ledger } from './hold.js';
import { Busy, LimitExceeded, type ResolvedLimits } from './limits.js';
import { dropExcess, makeRoom } from './make-room.js';
import { createWaitingRoom, type OnGone } from './waiting-room.js';

/** A transfer that has not moved for this long is dropped for new work at once. Otherwise that work waits first. */
const STALE_MS = 3000;
/** Less than this never takes the reserve, which would then be missing for a large message. */
const LARGE_BYTES = 2 ** 20;

export interface Budget {
  /** An empty hold, to grow and then to release. */
  open(caller: Caller): Hold;
  /** Adds `cost` to a hold if there is room now. */
  tryGrow(hold: Hold, cost: Cost): boolean;
  /**
   * Adds `cost` to a hold: at once, or else it gives a promise and waits briefly. Rejects with `Busy`, at once if
   * the caller goes. Throws `LimitExceeded` if the hold could never be that large.
   */
  grow(hold: Hold, cost: Cost, onGone?: OnGone): Promise<void> | undefined;
  /** Throws `LimitExceeded` if a new hold of this caller could never grow by `cost`. */
  assertPossible(caller: Caller, cost: Cost): void;
  /** A new hold, if there is room now. */
  tryTake(caller: Caller, cost: Cost): Hold | undefined;
  /**
   * Takes room for something that is kept for later. With `onDrop`, newer work may push it out: the hold is released,
   * and `onDrop` must let go of the thing. Gives nothing if there is no room.
   */
  keep(caller: Caller, bytes: number, onDrop?: () => void): Hold | undefined;
  /** Calls `listener` in a later turn whenever room has been freed. Returns the function that stops that. */
  onFreed(listener: () => void): () => void;
  /** What all callers hold now. */
  readonly held: Cost;
}

export function createBudget({ maxCalls, maxHeldBytes, reserveBytes }: ResolvedLimits): Budget {
  const whole = { calls: maxCalls, bytes: maxHeldBytes };
  const half = { calls: Math.max(1, Math.floor(maxCalls / 2)), bytes: Math.floor(maxHeldBytes / 2) };
  const total = new Account('', whole);
  const accounts = new Map<string, Account>();
  const waitingRoom = createWaitingRoom();
  let inReserve: Hold | undefined;

  const ledger: Ledger = {
    total,
    settle(hold) {
      dropExcess(hold.account, hold);
      dropExcess(total, hold);
    },
    freed(hold) {
      if (hold === inReserve && hold.isOver) inReserve = undefined;
      if (hold.account.holds === 0) accounts.delete(hold.account.id);
      waitingRoom.freed();
    },
  };

  function open({ id, local }: Caller): Hold {
    let account = accounts.get(id);
    if (!account) accounts.set(id, (account = new Account(id, local ? whole : half)));
    return new Hold(ledger, account);
  }

  function add(hold: Hold, cost: Cost, minAgeMs: number): boolean {
    if (!makeRoom(hold.account, cost, minAgeMs) || !makeRoom(total, cost, minAgeMs)) return false;
    hold.add(cost.calls, cost.bytes);
    return true;
  }

  function addOrReserve(hold: Hold, cost: Cost, minAgeMs: number): boolean {
    if (add(hold, cost, minAgeMs)) return true;
    if (inReserve || cost.bytes < LARGE_BYTES || cost.bytes > reserveBytes) return false;
    if (!add(hold, { calls: cost.calls, bytes: 0 }, minAgeMs)) return false;
    inReserve = hold;
    return true;
  }

  function take(caller: Caller, cost: Cost, minAgeMs: number): Hold | undefined {
    const hold = open(caller);
    if (add(hold, cost, minAgeMs)) return hold;
    hold.release();
    return undefined;
  }

  function assertWithin(max: Cost, cost: Cost, bytes = 0): void {
    if (cost.calls > max.calls) {
      throw new LimitExceeded('maxCalls', `The batch is too long: one caller may have ${max.calls} calls at once.`);
    }
    if (bytes + cost.bytes <= max.bytes || cost.bytes <= reserveBytes) return;
    const most = Math.max(max.bytes, reserveBytes);
    const message = `The message would take about ${bytes + cost.bytes} bytes of memory, and the limit is ${most}. Send less at once.`;
    throw new LimitExceeded('maxHeldBytes', message);
  }

  async function wait(hold: Hold, cost: Cost, onGone: OnGone | undefined): Promise<void> {
    if (await waitingRoom.wait(hold.account, (minAgeMs) => addOrReserve(hold, cost, minAgeMs), onGone)) return;
    throw new Busy([hold.account, total].some((each) => each.shortOf(cost).calls > 0) ? 'maxCalls' : 'maxHeldBytes');
  }

  return {
    open,
    tryGrow: (hold, cost) => addOrReserve(hold, cost, STALE_MS),
    grow(hold, cost, onGone) {
      if (addOrReserve(hold, cost, STALE_MS)) return undefined;
      assertWithin(hold.account.max, cost, hold.bytes);
      return wait(hold, cost, onGone);
    },
    assertPossible: ({ local }, cost) => assertWithin(local ? whole : half, cost),
    tryTake: (caller, cost) => take(caller, cost, STALE_MS),
    keep(caller, bytes, onDrop) {
      const hold = take(caller, { calls: 0, bytes }, 0);
      if (onDrop) hold?.allowDrop('kept', onDrop);
      return hold;
    },
    onFreed: waitingRoom.onFreed,
    held: total,
  };
}
