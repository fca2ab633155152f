// Decides how a tool is called: plainly, with its result cut into parts, or as a task. Parts and tasks load on first use.
import { AsyncResource } from 'node:async_hooks';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { ProjectError } from '../../api/errors/problem.js';
import type { Awaitable } from '../../api/json.js';
import { andThen, once } from '../../call/awaitable.js';
import { type AcceptedCall, InvalidArguments, type ToolOperation } from '../../call/registry.js';
import type { AppOptions } from '../contract.js';
import type { Keeping } from '../kept/keeping.js';
import { GET_RESULT } from '../results/offer.js';
import { requireTasks } from '../tasks/capability.js';
import type { LongCalls } from '../tasks/long-calls.js';
import { resolveTimes, TASK_TIMEOUT_MS } from '../tasks/times.js';
import type { Call } from './call.js';
import type { Exchange } from './exchange.js';
import type { ToolTarget } from './served-registry.js';

const TASK_ID = /^[\da-f]{32}$/;

export interface ToolCalls {
  getResult: ToolOperation;
  callOf(target: ToolTarget, tool: ToolOperation, exchange: Exchange): Call;
  longCalls(this: void): Awaitable<LongCalls>;
  /** As `longCalls`, but nothing if they have never been needed. */
  loadedLongCalls(this: void): Promise<LongCalls | undefined>;
}

function checkQueue({ tasks, stateKey }: AppOptions): void {
  if (!tasks?.queue) return;
  const fail = (code: string, message: string, fix: string): never => {
    throw new ProjectError({ code, subject: 'tasks.queue', message, fix });
  };
  if (typeof Reflect.get(tasks.queue, 'open') !== 'function') {
    fail('invalid-option', 'It is not a queue.', 'Give it redisTasks(url) of @class2mcp/redis.');
  }
  if (stateKey === undefined) {
    const fix = 'Give every node the same "stateKey", such as the output of `openssl rand -base64 32`.';
    fail('queue-needs-state-key', "A job holds its caller's credential, and there is no key to encrypt it with.", fix);
  }
}

export function createToolCalls(keeping: Keeping): ToolCalls {
  const { options, policy } = keeping;
  checkQueue(options);
  const cuts = options.results?.maxChars !== undefined;
  const waitingMs = resolveTimes(options.tasks).waitMs + policy.limits.timeoutMs;
  let hasLongCalls = false;
  const parts = once(async () => (await import('../results/parts.js')).createParts(keeping));
  // Bound, so that the queue's worker does not keep the async context of the call that happened to load it.
  const longCalls = once(
    AsyncResource.bind(async () => {
      hasLongCalls = true;
      return (await import('../tasks/long-calls.js')).createLongCalls(keeping, parts);
    }),
  );

  const getResult: ToolOperation = {
    kind: 'tool',
    name: GET_RESULT.name,
    talks: true,
    timeoutMs: waitingMs,
    definition: () => GET_RESULT,
    accept({ id, ...others }) {
      const [unknown] = options.unknownArguments === 'ignore' ? [] : Object.keys(others);
      if (unknown !== undefined)
        throw new InvalidArguments(`${unknown.slice(0, 100)}: is not an argument. The only one is id.`);
      if (typeof id !== 'string') throw new InvalidArguments('id: must be a string, as the last answer gave it.');
      return {
        arguments: { id },
        run: async (context) =>
          TASK_ID.test(id) ? (await longCalls()).resume(id, context) : (await parts()).fetch(id, context),
      };
    },
  };

  function asTask(call: Call, tool: ToolOperation, exchange: Exchange): Call {
    if (exchange.inFull) return { ...call, entry: { ...tool, timeoutMs: tool.timeoutMs ?? TASK_TIMEOUT_MS } };
    async function accept(): Promise<AcceptedCall<CallToolResult>> {
      if (tool.task === 'required') requireTasks('This tool runs only as a task. It', exchange);
      // The arguments are checked now, so that a bad call makes no task.
      const accepted = await call.accept();
      return {
        arguments: accepted.arguments,
        run: async (context) => (await longCalls()).start(tool, call.arguments, context),
      };
    }
    return { ...call, entry: { ...tool, timeoutMs: waitingMs }, startsTask: true, accept };
  }

  return {
    getResult,
    callOf({ arguments: args, open, inner }, tool, exchange) {
      const accept = (): ReturnType<typeof tool.accept> =>
        tool.accept(args, { isOwner: exchange.caller.local === true });
      const call: Call = { entry: tool, arguments: args, open, inner, accept };
      if (tool.task) return asTask(call, tool, exchange);
      if (cuts && !open && !exchange.inFull)
        call.cut = (result) => andThen(parts(), (each) => each.cut(result, tool, exchange));
      return call;
    },
    longCalls,
    loadedLongCalls: async () => (hasLongCalls ? Promise.resolve(longCalls()).catch(() => undefined) : undefined),
  };
}
