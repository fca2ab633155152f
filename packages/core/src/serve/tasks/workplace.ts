// Where tasks run: in this process, or on whichever node takes them from the queue.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Exchange } from '../dispatch/exchange.js';
import { createInFlight } from '../dispatch/in-flight.js';
import type { Keeping } from '../kept/keeping.js';
import { createMemoryRecords } from '../kept/memory-records.js';
import { Busy } from '../limits/limits.js';
import type { TaskQueue } from './queue.js';
import { createRunner, type Job } from './runner.js';
import { createTaskBook, type TaskBook } from './task.js';
import type { TaskTimes } from './times.js';

export interface Workplace {
  book: TaskBook;
  /** Other nodes change tasks too, and tell nobody. */
  isShared: boolean;
  add(job: Job, exchange: Exchange): Promise<void>;
  /** Resolves when the tasks that run here have ended. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

export function inProcess(keeping: Keeping, times: TaskTimes): Workplace {
  const { budget, policy } = keeping;
  const book = createTaskBook(createMemoryRecords(budget), times.ttlMs);
  const runner = createRunner(keeping, book, times, false);
  const inFlight = createInFlight();
  return {
    book,
    isShared: false,
    async add(job, exchange) {
      const hold = budget.tryTake(job.caller, { calls: 1, bytes: exchange.hold?.bytes ?? 0 });
      if (!hold) throw new Busy('maxCalls');
      void inFlight.track(runner.run(job, hold).finally(() => hold.release()));
      // Long enough for a method that begins with a question to have asked it.
      await nextTurn();
      await nextTurn();
    },
    async drain() {
      // An outcome dies with the process, so a task gets as long as any other call, and not its whole hour.
      const timer = setTimeout(runner.abortAll, Math.min(policy.limits.timeoutMs, 2 ** 31 - 1));
      await inFlight.finished();
      clearTimeout(timer);
    },
    close: async () => runner.abortAll(),
  };
}

/** JSON turns the token's `resource` into text. */
function revive(text: string): Job {
  const job = JSON.parse(text) as Job;
  const { auth } = job.caller;
  if (auth?.resource && URL.canParse(String(auth.resource))) auth.resource = new URL(auth.resource);
  return job;
}

export async function onQueue(keeping: Keeping, times: TaskTimes, given: TaskQueue): Promise<Workplace> {
  const { createCipher, encryptRecords } = await import('../kept/encrypted.js');
  const cipher = createCipher(keeping.options.stateKey!);
  // So a node takes only the jobs of its own application, and only those that it can decrypt.
  const queue = await given.open(cipher.digest(keeping.options.name).slice(0, 16));
  const book = createTaskBook(encryptRecords(queue.records, cipher), times.ttlMs);
  const runner = createRunner(keeping, book, times, true);
  queue.work(async (job) => runner.run(revive(await cipher.decrypt(job, 'job'))));
  return {
    book,
    isShared: true,
    add: async (job) => queue.add(await cipher.encrypt(JSON.stringify(job), 'job')),
    drain: () => queue.stop(),
    close: () => queue.close(),
  };
}
