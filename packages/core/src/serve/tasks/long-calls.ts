// Answers requests about tasks: by the protocol's extension, and by `get_result` for a client that lacks it.
import type { CallToolResult, Result } from '@modelcontextprotocol/server';
import type { CallContext } from '../../api/context.js';
import type { Awaitable } from '../../api/json.js';
import type { ToolOperation } from '../../call/registry.js';
import type { Answers } from '../dispatch/call.js';
import { relayOf } from '../dispatch/context.js';
import type { Exchange } from '../dispatch/exchange.js';
import { errorResult, invalidParams, ProtocolFault, Refusal } from '../dispatch/failures.js';
import type { Keeping } from '../kept/keeping.js';
import type { Parts } from '../results/parts.js';
import { unfinished, unknownId } from '../results/unfinished.js';
import { knowsTasks, type TaskMethod } from './capability.js';
import { statusMessageOf, type Task } from './task.js';
import { createTasks, type TaskHandle } from './tasks.js';

export interface LongCalls {
  /** The answer to the call of a tool with `task`. */
  start(tool: ToolOperation, args: Record<string, unknown>, context: CallContext): Promise<CallToolResult>;
  /** The answer to `get_result`. */
  resume(id: string, context: CallContext): Promise<CallToolResult>;
  answer(method: TaskMethod, id: string, exchange: Exchange, context: CallContext): Promise<Result>;
  drain(): Promise<void>;
  close(): Promise<void>;
}

function onWire(taskId: string, task: Task, ttlMs: number): Result {
  const { head, progress, asked, end, pending } = task;
  const ageMs = Math.max(0, (end?.at ?? Date.now()) - head.at);
  const statusMessage = statusMessageOf(task);
  return {
    taskId,
    status: end?.status ?? (pending ? 'input_required' : 'working'),
    ...(statusMessage !== undefined && { statusMessage }),
    createdAt: new Date(head.at).toISOString(),
    lastUpdatedAt: new Date(Math.max(...[head, progress, asked, end].map((each) => each?.at ?? 0))).toISOString(),
    // The protocol counts it from the task's start, and the option from its end.
    ttlMs: Math.ceil(ttlMs * (1 + Math.floor(ageMs / ttlMs))),
    pollIntervalMs: Math.min(Math.max(Math.round(ageMs / 10), 500), 5000),
  };
}

export async function createLongCalls(keeping: Keeping, parts: () => Awaitable<Parts>): Promise<LongCalls> {
  const tasks = await createTasks(keeping);
  const { ttlMs } = tasks.times;

  /** The parts take the task's id, so that to fetch its outcome again keeps no second copy. */
  const firstPart = async (
    result: CallToolResult,
    { tool, id }: TaskHandle,
    exchange: Exchange,
  ): Promise<CallToolResult> =>
    keeping.options.results?.maxChars === undefined ? result : (await parts()).cut(result, tool, exchange, id);

  async function asResult(handle: TaskHandle, task: Task | undefined, exchange: Exchange): Promise<CallToolResult> {
    if (!task) throw unknownId();
    const { end } = task;
    if (end?.status === 'completed') return firstPart(end.result, handle, exchange);
    if (end) return errorResult(end.status === 'failed' ? end.error.message : 'The call was cancelled.');
    const status = statusMessageOf(task);
    return unfinished(
      { content: [] },
      handle.id,
      `The call is still running${status ? `: ${status}` : ''}.`,
      'to wait for it',
    );
  }

  async function detailed(handle: TaskHandle, task: Task, exchange: Exchange): Promise<Result> {
    const { end, pending } = task;
    const wire = { resultType: 'complete', ...onWire(handle.id, task, ttlMs) };
    if (pending) return { ...wire, inputRequests: pending };
    if (end?.status === 'failed') return { ...wire, error: end.error };
    if (end?.status !== 'completed') return wire;
    const result = await firstPart(end.result, handle, exchange).catch((error: unknown) => {
      if (error instanceof Refusal) return errorResult(error.message);
      throw error;
    });
    return { ...wire, result: { resultType: 'complete', ...result } };
  }

  return {
    async start(tool, args, context) {
      const { exchange, answers, resumed, pause } = relayOf(context);
      const handle = await tasks.start(tool, args, { ...answers, ...(resumed?.note as Answers | undefined) }, exchange);
      let task: Task | undefined;
      try {
        task = await (knowsTasks(exchange) ? handle.read() : handle.wait(context));
        context.signal.throwIfAborted();
      } catch (error) {
        // The caller will never learn the id.
        await handle.discard().catch(() => {});
        throw error;
      }
      // A method starts again after a question, so one that comes this early is asked as any tool's is.
      if (task?.pending) return pause(task.pending, await handle.discard());
      if (task && knowsTasks(exchange)) return { resultType: 'task', ...onWire(handle.id, task, ttlMs) } as never;
      if (task?.end) await handle.discard().catch(() => {});
      return asResult(handle, task, exchange);
    },
    async resume(id, context) {
      const { exchange, answers, pause } = relayOf(context);
      const found = await tasks.find(id, exchange, context);
      if (!found) throw unknownId();
      const { handle } = found;
      await handle.answer(found.task, answers);
      const task = found.task.end ? found.task : await handle.wait(context);
      return task?.pending ? pause(task.pending, undefined) : asResult(handle, task, exchange);
    },
    async answer(method, id, exchange, context) {
      const found = await tasks.find(id, exchange, context);
      if (!found) throw new ProtocolFault(invalidParams('Task not found'));
      const { handle, task } = found;
      if (method === 'tasks/get') return detailed(handle, task, exchange);
      const answers = exchange.retry?.responses;
      if (method === 'tasks/cancel') await handle.cancel();
      else if (answers) await handle.answer(task, answers);
      else throw new ProtocolFault(invalidParams('tasks/update needs inputResponses'));
      return { resultType: 'complete' };
    },
    drain: () => tasks.drain(),
    close: () => tasks.close(),
  };
}
