// Which holds are dropped when the budget is full.
import type { Account, Cost, Hold } from './hold.js';

/** The oldest holds whose loss would free `short`, or nothing if that takes a transfer younger than `minAgeMs`. */
function victimsIn({ droppable }: Account, short: Cost, minAgeMs: number): Hold[] | undefined {
  if (!droppable) return undefined;
  const victims: Hold[] = [];
  const latest = performance.now() - minAgeMs;
  for (const holds of [droppable.transfer, droppable.kept]) {
    for (const hold of holds) {
      // What is kept is no call, so its loss would free none.
      if (holds === droppable.transfer ? hold.since > latest : short.calls > 0) return undefined;
      if (short.bytes <= 0 && hold.calls === 0) continue;
      victims.push(hold);
      short.calls -= hold.calls;
      short.bytes -= hold.bytes;
      if (short.calls <= 0 && short.bytes <= 0) return victims;
    }
  }
  return undefined;
}

/** Whether `cost` fits, once transfers that have not moved for `minAgeMs` are dropped. Nothing is dropped in vain. */
export function makeRoom(account: Account, cost: Cost, minAgeMs: number): boolean {
  if (account.fits(cost)) return true;
  if (minAgeMs === Infinity) return false;
  for (const victim of victimsIn(account, account.shortOf(cost), minAgeMs) ?? []) victim.drop();
  return account.fits(cost);
}

/** Drops the oldest holds but `spared`, for as long as the account is past its limit. */
export function dropExcess(account: Account, spared: Hold): void {
  if (!account.droppable) return;
  for (const holds of [account.droppable.transfer, account.droppable.kept]) {
    for (const hold of holds) {
      if (account.bytes <= account.max.bytes) return;
      if (hold !== spared) hold.drop();
    }
  }
}
