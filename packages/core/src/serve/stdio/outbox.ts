// Writes to stdout. What the client has yet to read counts against the budget, which then lets no request in.
import { LOCAL_CALLER } from '../access/caller.js';
import type { Budget } from '../limits/budget.js';
import { guardStdout } from './stdout-guard.js';

/** The objects around a line that waits. */
const LINE_BYTES = 256;
/** A longer line waits as bytes, outside the heap. */
const LONG_LINE = 16 * 1024;

export interface Outbox {
  write(this: void, json: string): void;
  /** As `write`, but what is written in one turn leaves in one system call. */
  writeWithOthers(json: string): void;
  /** Whether the client is so far behind that nothing else has room. */
  isFull(): boolean;
  /** Resolves once the client has read all, has gone, or `withinMs` are up. */
  flushed(withinMs?: number): Promise<void>;
}

export function createOutbox(budget: Budget): Outbox {
  const write = guardStdout();
  const unread = budget.open(LOCAL_CALLER);
  const { stdout } = process;
  const uncork = (): void => stdout.uncork();
  stdout.on('drain', () => unread.resize(0));

  function writeLine(json: string): void {
    const line = json.length > LONG_LINE || unread.bytes > 0 ? Buffer.from(`${json}\n`) : `${json}\n`;
    if (!write(line)) unread.resize(unread.bytes + line.length + LINE_BYTES);
  }

  return {
    write(json) {
      uncork();
      writeLine(json);
    },
    writeWithOthers(json) {
      if (!stdout.writableCorked) {
        stdout.cork();
        process.nextTick(uncork);
      }
      writeLine(json);
    },
    isFull: () => unread.bytes > unread.account.max.bytes,
    flushed: (withinMs) =>
      new Promise((resolve) => {
        const timer = withinMs === undefined ? undefined : setTimeout(resolve, withinMs);
        write('', () => resolve(clearTimeout(timer)));
      }),
  };
}
