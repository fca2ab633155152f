// What a caller can do with a task, whichever way its client reaches it.
import type { CallContext } from '../../api/context.js';
import type { ToolOperation } from '../../call/registry.js';
import type { Answers } from '../dispatch/call.js';
import type { Exchange } from '../dispatch/exchange.js';
import { newId, recordName } from '../kept/ids.js';
import type { Keeping } from '../kept/keeping.js';
import { checkAnswer, invalidAnswer } from '../questions/answers.js';
import type { TaskQueue } from './queue.js';
import type { Task, TaskCall } from './task.js';
import { resolveTimes, type TaskTimes } from './times.js';
import { inProcess, onQueue } from './workplace.js';

const FIRST_POLL_MS = 25;
const LONGEST_POLL_MS = 400;

/** One caller's task. */
export interface TaskHandle {
  id: string;
  tool: ToolOperation;
  /** Nothing once it has expired. */
  read(): Promise<Task | undefined>;
  /** As `read`, once the task has ended or has a question, or after `waitMs`. Passes its progress on meanwhile. */
  wait(context: CallContext): Promise<Task | undefined>;
  /** Takes the answers to its pending questions, and ignores others. With the last of them, it runs again. */
  answer(task: Task, answers: Answers): Promise<void>;
  cancel(): Promise<void>;
  /** Forgets a task whose id the caller never got, and gives the answers that its method had used. */
  discard(): Promise<Answers>;
}

export interface Tasks {
  times: TaskTimes;
  start(tool: ToolOperation, args: Record<string, unknown>, answers: Answers, exchange: Exchange): Promise<TaskHandle>;
  /** Nothing for an id that is unknown, has expired or is another's, or whose tool the caller may no longer use. */
  find(id: string, exchange: Exchange, context: CallContext): Promise<{ handle: TaskHandle; task: Task } | undefined>;
  drain(): Promise<void>;
  close(): Promise<void>;
}

export async function createTasks(keeping: Keeping): Promise<Tasks> {
  const { options, allowedTool } = keeping;
  const times = resolveTimes(options.tasks);
  const queue = options.tasks?.queue as TaskQueue | undefined;
  const place = queue ? await onQueue(keeping, times, queue) : inProcess(keeping, times);
  const { book } = place;
  const nameOf = (id: string, exchange: Exchange): string =>
    recordName(`task:${id}`, exchange, options.routes?.forwardHeaders);
  let isDraining = false;

  /** Each round has the credential of the request that let it run, so none is kept while a person thinks. */
  function enqueue(name: string, round: number, call: TaskCall, exchange: Exchange): Promise<void> {
    const headers = exchange.headers && [...exchange.headers()];
    return place.add({ id: newId(), name, round, call, caller: exchange.caller, headers }, exchange);
  }

  async function wait(name: string, context: CallContext): Promise<Task | undefined> {
    const { signal } = context;
    const deadline = performance.now() + times.waitMs;
    let hasChanged = false;
    let wake: (() => void) | undefined;
    const onChange = (): void => {
      hasChanged = true;
      wake?.();
    };
    const unwatch = book.watch(name, onChange);
    signal.addEventListener('abort', onChange);
    try {
      for (let pollMs = FIRST_POLL_MS; ; pollMs = Math.min(pollMs * 2, LONGEST_POLL_MS)) {
        hasChanged = false;
        const task = await book.read(name);
        signal.throwIfAborted();
        if (task?.progress) await context.progress(task.progress.progress, task.progress.total, task.progress.message);
        const leftMs = deadline - performance.now();
        // A node that is closing sends its caller on to the others.
        if (!task || task.end || task.pending || leftMs <= 0 || (place.isShared && isDraining)) return task;
        if (hasChanged) continue;
        let timer: NodeJS.Timeout | undefined;
        await new Promise<void>((resolve) => {
          wake = resolve;
          timer = setTimeout(resolve, Math.min(leftMs, place.isShared ? pollMs : 2 ** 31 - 1));
        });
        clearTimeout(timer);
      }
    } finally {
      unwatch();
      signal.removeEventListener('abort', onChange);
    }
  }

  async function answer(
    name: string,
    tool: ToolOperation,
    { asked, pending = {} }: Task,
    given: Answers,
    exchange: Exchange,
  ): Promise<void> {
    if (!asked) return;
    const checked = new Map<string, unknown>();
    for (const [key, question] of Object.entries(pending)) {
      if (!Object.hasOwn(given, key)) continue;
      const verdict = await checkAnswer(question, given[key]);
      if ('problems' in verdict) throw invalidAnswer(key, verdict.problems);
      checked.set(key, verdict.answer);
    }
    for (const [key, value] of checked) await book.claim(name, `answer:${asked.round}:${key}`, value);
    // Read again, since another node may have taken the other answers meanwhile.
    const task = await book.read(name);
    const round = asked.round + 1;
    if (
      !task ||
      task.end ||
      task.pending ||
      task.asked?.round !== asked.round ||
      (await book.get(name, `began:${round}`))
    )
      return;
    const call = await book.get(name, 'call');
    if (!call) return;
    await book.records.renew(name, times.whileRunning(tool));
    await enqueue(name, round, { ...call, answers: { ...call.answers, ...task.answers } }, exchange);
  }

  function handleOf(id: string, name: string, tool: ToolOperation, exchange: Exchange): TaskHandle {
    const cancel = (): Promise<void> => book.end(name, { status: 'cancelled' });
    return {
      id,
      tool,
      read: () => book.read(name),
      wait: (context) => wait(name, context),
      answer: (task, answers) => answer(name, tool, task, answers, exchange),
      cancel,
      async discard() {
        const call = await book.get(name, 'call');
        await cancel();
        await book.records.delete(name);
        return call?.answers ?? {};
      },
    };
  }

  return {
    times,
    async start(tool, args, answers, exchange) {
      const id = newId();
      const name = nameOf(id, exchange);
      const { caller, era, version, capabilities } = exchange;
      const head = JSON.stringify({ tool: tool.name, at: Date.now() });
      await book.records.create(name, { head }, { caller, ...times.whileRunning(tool) });
      try {
        await enqueue(name, 0, { tool: tool.name, arguments: args, answers, era, version, capabilities }, exchange);
      } catch (error) {
        // If the job did reach the queue, it finds no task, and runs nothing.
        await book.records.delete(name).catch(() => {});
        throw error;
      }
      return handleOf(id, name, tool, exchange);
    },
    async find(id, exchange, context) {
      const name = nameOf(id, exchange);
      const task = await book.read(name);
      const tool = task && (await allowedTool(task.head.tool, context));
      return tool && { handle: handleOf(id, name, tool, exchange), task };
    },
    drain() {
      isDraining = true;
      return place.drain();
    },
    close: () => place.close(),
  };
}
