// Runs one round of a task, through the same checks and middleware as any call, and writes down how it went.
import { setTimeout as sleep } from 'node:timers/promises';
import { type CallToolResult, INTERNAL_ERROR } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.js';
import type { Channel, Exchange } from '../dispatch/exchange.js';
import { errorResult, isInstance, ProtocolFault, reportFailure } from '../dispatch/failures.js';
import { readableBy } from '../dispatch/readable.js';
import { Denied, type Outcome, runRound } from '../dispatch/round.js';
import type { Keeping } from '../kept/keeping.js';
import type { Hold } from '../limits/hold.js';
import { checkResultSize } from '../limits/result-size.js';
import { requireCapabilities } from '../questions/capabilities.js';
import { ANSWER_MS } from '../questions/state.js';
import { logFailure } from '../telemetry/failure-log.js';
import type { Ending, Progress, TaskBook, TaskCall } from './task.js';
import { TASK_TIMEOUT_MS, type TaskTimes } from './times.js';

/** How often a running task looks whether another node has cancelled it, and how often its progress is written. */
const BEAT_MS = 250;
/** How long an outcome waits for a queue that is out of reach. */
const WRITE_ATTEMPTS = 60;
const MAX_MESSAGE_LENGTH = 1000;

export interface Job {
  /** Tells a job that is handed out again from a second job for the same round. */
  id: string;
  /** The task's record. */
  name: string;
  round: number;
  call: TaskCall;
  caller: Caller;
  headers?: [string, string][];
}

export interface Runner {
  /** Rejects only if the task's record is out of reach. */
  run(this: void, job: Job, hold?: Hold): Promise<void>;
  /** Tells every running method to stop. */
  abortAll(this: void): void;
}

const failed = (message: string): Ending => ({ status: 'failed', error: { code: INTERNAL_ERROR, message } });

const LOST = 'The server that ran this call stopped. Its outcome is unknown, and it will not run again by itself.';

async function persistently(write: () => Promise<void>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await write();
    } catch (error) {
      if (attempt === WRITE_ATTEMPTS) throw error;
      await sleep(1000);
    }
  }
}

export function createRunner({ policy, ready }: Keeping, book: TaskBook, times: TaskTimes, isShared: boolean): Runner {
  // The request that made the task has been counted, and confirmed.
  const rules = { ...policy, rate: undefined };
  const running = new Set<AbortController>();

  /** Watches for an ending that comes from outside, and gives the channel by which progress becomes the status. */
  function follow(name: string, controller: AbortController): { channel: Channel; stop(this: void): void } {
    let unwritten: Progress | undefined;
    const look = async (): Promise<void> => {
      const [head, end] = await book.records.read(name, ['head', 'end']);
      if (!head || end) controller.abort();
    };
    const write = async (): Promise<void> => {
      const progress = unwritten;
      unwritten = undefined;
      if (progress) await book.set(name, 'progress', { ...progress, at: Date.now() });
    };
    const unwatch = book.watch(name, () => void look().catch(() => {}));
    const timer = isShared ? setInterval(() => void Promise.allSettled([write(), look()]), BEAT_MS) : undefined;
    const notify: Channel['notify'] = async ({ params }) => {
      const { progress, total, message } = params as unknown as Progress;
      unwritten = { progress, total, message: message?.slice(0, MAX_MESSAGE_LENGTH) };
      if (!isShared) await write();
    };
    return {
      channel: { notify, log: async () => {}, ask: () => Promise.reject(new Error('A task asks through its record.')) },
      stop() {
        clearInterval(timer);
        unwatch();
      },
    };
  }

  async function attempt({ name, call }: Job, exchange: Exchange): Promise<Outcome> {
    await ready();
    const tool = policy.registry().tools.get(call.tool);
    if (!tool) throw new Denied();
    const entry = { ...tool, confirm: undefined, timeoutMs: tool.timeoutMs ?? TASK_TIMEOUT_MS };
    if (isShared) await book.records.renew(name, times.whileRunning(tool));
    const accept = (): ReturnType<typeof tool.accept> =>
      tool.accept(call.arguments, { isOwner: exchange.caller.local === true });
    const outcome = await runRound(rules, { entry, arguments: call.arguments, accept }, exchange, {
      responses: call.answers,
    });
    if ('questions' in outcome) requireCapabilities(outcome.questions, exchange);
    else outcome.result = readableBy(exchange, outcome.result);
    checkResultSize('result' in outcome ? outcome.result : outcome.questions, policy.limits);
    return outcome;
  }

  /** A fault that the model can mend is a result, as in any call. A fault of the server's fails the task. */
  function endingOf(error: unknown, { call, caller }: Job): Ending {
    const subject = { kind: 'tool', name: call.tool, caller } as const;
    if (isInstance(error, ProtocolFault)) {
      const { code, message, data } = error.error;
      logFailure({ ...subject, event: 'request-refused', message: message.split('\n', 1)[0] });
      return { status: 'failed', error: { code, message, data } };
    }
    if (isInstance(error, Denied)) {
      logFailure({ ...subject, event: 'access-denied' });
      return failed('The tool did not run: the server that took the call does not offer it to this caller.');
    }
    const { message, callersFault } = reportFailure(error, subject, policy);
    return callersFault ? { status: 'completed', result: errorResult(message) } : failed(message);
  }

  async function record({ name, round, call }: Job, outcome: Outcome | Ending): Promise<void> {
    if ('status' in outcome) return book.end(name, outcome);
    if ('result' in outcome) return book.end(name, { status: 'completed', result: outcome.result as CallToolResult });
    await book.set(name, 'call', { ...call, answers: outcome.state.answers });
    await book.records.renew(name, { ttlMs: Math.max(times.ttlMs, ANSWER_MS), isIdle: true });
    await book.set(name, 'asked', { round, questions: outcome.questions, at: Date.now() });
  }

  /** A round is taken once. If its own job comes back, the node that took it has died, and nobody knows how far it got. */
  async function take({ id, name, round, call, caller }: Job): Promise<boolean> {
    if (await book.claim(name, `began:${round}`, id)) return !(await book.get(name, 'end'));
    if ((await book.get(name, `began:${round}`)) !== id) return false;
    const task = await book.read(name);
    if (!task || task.end || (task.asked && task.asked.round >= round)) return false;
    logFailure({ event: 'task-lost', kind: 'tool', name: call.tool, caller, message: LOST });
    await book.end(name, failed(LOST));
    return false;
  }

  return {
    async run(job, hold) {
      const { name, caller, call } = job;
      const controller = new AbortController();
      const { signal } = controller;
      const { channel, stop } = follow(name, controller);
      running.add(controller);
      try {
        if (!(await take(job))) return;
        const { era, version, capabilities } = call;
        const headers = job.headers && (() => new Headers(job.headers));
        const exchange = {
          caller,
          headers,
          hold,
          era,
          version,
          capabilities,
          signal,
          channel,
          meta: { progressToken: name },
        };
        const outcome = await attempt(job, exchange).catch((error: unknown) =>
          signal.aborted ? failed(LOST) : endingOf(error, job),
        );
        await persistently(() => record(job, outcome));
      } finally {
        stop();
        running.delete(controller);
      }
    },
    abortAll() {
      for (const controller of running) controller.abort();
    },
  };
}
