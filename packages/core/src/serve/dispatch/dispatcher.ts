import {
  type CallToolRequestParams,
  type CompleteRequestParams,
  type GetPromptRequestParams,
  type ReadResourceRequestParams,
  ResourceNotFoundError,
  type Result,
} from '@modelcontextprotocol/server';
import { type Access, accessTo, entriesFor, type GuardedEntry } from '../access/visibility.js';
import type { Registry, ResourceOperation } from '../../call/registry.js';
import type { AppOptions } from '../contract.js';
import type { Keeping } from '../kept/keeping.js';
import type { Budget } from '../limits/budget.js';
import { applyResultOptions, needsGetResult } from '../results/offer.js';
import { requireTasks, type TaskMethod } from '../tasks/capability.js';
import { withinTime } from '../limits/time.js';
import type { Awaitable } from '../../api/json.js';
import { unknownInnerTool } from '../search/call-tool.js';
import type { SearchOptions } from '../search/search-tools.js';
import { logFailure } from '../telemetry/failure-log.js';
import { isTemplate } from '../listing.js';
import { RoundContext } from './context.js';
import type { Exchange } from './exchange.js';
import { asProtocolError, invalidParams, isInstance, ProtocolFault, reportFailure, type Subject } from './failures.js';
import { createInFlight, type InFlight } from './in-flight.js';
import { serveRegistry, type ServedRegistry } from './served-registry.js';
import { createPipeline } from './pipeline.js';
import { createToolCalls, type ToolCalls } from './tool-calls.js';
import type { Policy } from './call.js';
import { createBoundary } from './boundary.js';

const MAX_COMPLETIONS = 100;

interface Params extends Record<TaskMethod, { taskId: string }> {
  'tools/list': unknown;
  'tools/call': CallToolRequestParams;
  'resources/list': unknown;
  'resources/templates/list': unknown;
  'resources/read': ReadResourceRequestParams;
  'prompts/list': unknown;
  'prompts/get': GetPromptRequestParams;
  'completion/complete': CompleteRequestParams;
}

export type Method = keyof Params;

/** Answers requests from the current registry. It knows nothing of transports. */
export interface Dispatcher {
  readonly served: ServedRegistry;
  readonly inFlight: InFlight;
  readonly toolCalls: ToolCalls;
  replace(registry: Registry): void;
  /** `params` must have the shape that the protocol gives that method. */
  answer(method: Method, params: unknown, exchange: Exchange): Promise<Result>;
  access(entry: GuardedEntry, exchange: Exchange): Awaitable<Access>;
  /** Whether the URI is of a resource that this caller may read. */
  mayWatch(uri: string, exchange: Exchange): Promise<boolean>;
}

function notFound(kind: string, name: string): never {
  throw invalidParams(`${kind} ${name.slice(0, 200)} not found`);
}

/** A URI is not logged, since its variables are arguments. */
function absent<T>(kind: string, name: string | undefined, { caller }: Exchange, unknown: () => T): T {
  logFailure({ event: 'unknown-entry', kind, name, caller });
  return unknown();
}

export function createDispatcher(
  first: Registry,
  rules: Omit<Policy, 'registry'>,
  options: AppOptions,
  budget: Budget,
): Dispatcher {
  const policy: Policy = { ...rules, registry: () => served.registry };
  const { visible, limits } = policy;
  const { search, results, unknownArguments } = options;
  const inFlight = createInFlight();
  const pipeline = createPipeline(policy, inFlight);
  const shows: SearchOptions['shows'] = async (tool, context) =>
    (await accessTo(tool, RoundContext.callerOf(context as RoundContext), context, visible)) === 'allowed';
  const allowedTool: Keeping['allowedTool'] = async (name, context) => {
    const tool = served.registry.tools.get(name);
    return tool && (await shows(tool, context)) ? tool : undefined;
  };
  const toolCalls = createToolCalls({ options, policy, budget, ready, allowedTool });
  const servedOf = (registry: Registry): ServedRegistry =>
    serveRegistry(
      applyResultOptions(registry, results),
      search ? { shows, ignoresUnknown: unknownArguments === 'ignore' } : undefined,
      needsGetResult(registry, results) ? toolCalls.getResult : undefined,
    );
  let source = first;
  let served = servedOf(source);
  let isReady = false;

  /** What was worked out before the registry was ready is thrown away, since that may have changed its tools. */
  async function ready(): Promise<void> {
    const registry = source;
    const pending = registry.ready?.();
    if (pending) await inFlight.track(Promise.resolve(withinTime(pending, limits.timeoutMs, () => {})));
    if (isReady || registry !== source) return;
    if (registry.ready) served = servedOf(registry);
    isReady = true;
  }

  /** For a request that has no result of its own to carry a failure. */
  function refuse(error: unknown, subject: Partial<Subject>): never {
    if (isInstance(error, ProtocolFault)) {
      logFailure({ ...subject, event: 'request-refused', message: error.message.split('\n', 1)[0] });
      throw error.error;
    }
    throw asProtocolError(reportFailure(error, subject, policy));
  }

  /** For the user's code that runs outside a call: `visible` and completions. */
  function inContext<T>(exchange: Exchange, work: (context: RoundContext) => Awaitable<T>): Promise<T> {
    const { caller, signal } = exchange;
    const context = new RoundContext(exchange, policy);
    const inside = createBoundary({ caller });
    const abort = (reason: unknown): void => inside(() => RoundContext.abort(context, reason));
    signal?.addEventListener('abort', () => abort(signal.reason));
    const working = inside(() => work(context));
    const inTime = Promise.resolve(withinTime(working, limits.timeoutMs, abort));
    return inFlight.track(inTime.finally(() => RoundContext.end(context)));
  }
  const access: Dispatcher['access'] = (entry, exchange) =>
    inContext(exchange, (context) => accessTo(entry, exchange.caller, context, visible));
  const listed = <Entry extends GuardedEntry>(
    entries: readonly Entry[],
    exchange: Exchange,
  ): Promise<readonly Entry[]> =>
    inContext(exchange, (context) => entriesFor(entries, exchange.caller, context, visible));
  const resources = async (exchange: Exchange): Promise<ReturnType<ResourceOperation['definition']>[]> =>
    (await listed(served.resources, exchange)).map((resource) => resource.definition());

  const aboutTask =
    (method: TaskMethod) =>
    async ({ taskId }: { taskId: string }, exchange: Exchange): Promise<Result> => {
      try {
        requireTasks(method, exchange);
        await policy.rate?.(exchange.caller);
        const longCalls = await toolCalls.longCalls();
        return await inContext(exchange, (context) => longCalls.answer(method, taskId, exchange, context));
      } catch (error) {
        return refuse(error, { caller: exchange.caller });
      }
    };

  const handlers: { [M in Method]: (params: Params[M], exchange: Exchange) => Awaitable<Result> } = {
    async 'tools/list'(_, exchange) {
      const current = served;
      const shown = search || (current.unscoped && !visible) ? current.tools : await listed(current.tools, exchange);
      const { era } = exchange;
      if (shown === current.tools) return { tools: current.allTools(era) };
      return { tools: [...shown.map((tool) => tool.definition(era)), ...current.followUps] };
    },
    'tools/call'(params, exchange) {
      const target = served.findTool(params.name, params.arguments);
      const { name, tool, inner } = target;
      const unknown = (): ReturnType<typeof unknownInnerTool> =>
        inner ? unknownInnerTool(name) : notFound('Tool', name);
      if (!tool) return absent('tool', name, exchange, unknown);
      return pipeline(toolCalls.callOf(target, tool, exchange), exchange, unknown);
    },
    'tasks/get': aboutTask('tasks/get'),
    'tasks/update': aboutTask('tasks/update'),
    'tasks/cancel': aboutTask('tasks/cancel'),
    'resources/list': async (_, exchange) => ({
      resources: (await resources(exchange)).filter((resource) => !isTemplate(resource)),
    }),
    'resources/templates/list': async (_, exchange) => ({
      resourceTemplates: (await resources(exchange)).filter(isTemplate),
    }),
    'resources/read'({ uri }, exchange) {
      const unknown = (): never => {
        throw new ResourceNotFoundError(uri);
      };
      const { resource, variables } =
        served.registry.findResource(uri) ?? absent('resource', undefined, exchange, unknown);
      const call = { entry: resource, arguments: variables, accept: () => resource.accept(variables, uri) };
      return pipeline(call, exchange, unknown, { uri });
    },
    'prompts/list': async (_, exchange) => ({
      prompts: (await listed(served.prompts, exchange)).map((prompt) => prompt.definition()),
    }),
    'prompts/get'({ name, arguments: args = {} }, exchange) {
      const unknown = (): never => notFound('Prompt', name);
      const prompt = served.registry.prompts.get(name) ?? absent('prompt', name, exchange, unknown);
      return pipeline({ entry: prompt, arguments: args, accept: () => prompt.accept(args) }, exchange, unknown);
    },
    async 'completion/complete'({ ref, argument }, exchange) {
      const { prompts, resources } = served.registry;
      const [label, key] = ref.type === 'ref/prompt' ? ['Prompt', ref.name] : ['Resource template', ref.uri];
      const entry = ref.type === 'ref/prompt' ? prompts.get(key) : resources.get(key);
      if (!entry || (await access(entry, exchange)) !== 'allowed')
        return absent('completion', key, exchange, () => notFound(label, key));
      const { caller } = exchange;
      try {
        // Counted apart, so that typing does not use up the caller's calls.
        await policy.rate?.({ id: `completing:${caller.id}` });
        const all = await inContext(exchange, (context) => entry.complete(argument.name, argument.value, context));
        const values = all.slice(0, MAX_COMPLETIONS).map(String);
        return { completion: { values, total: all.length, hasMore: all.length > values.length } };
      } catch (error) {
        return refuse(error, { kind: entry.kind, name: entry.name, caller });
      }
    },
  };

  return {
    get served() {
      return served;
    },
    inFlight,
    toolCalls,
    replace(registry) {
      served = servedOf(registry);
      source = registry;
      isReady = false;
    },
    async answer(method, params, exchange) {
      if (!isReady) await ready().catch((error: unknown) => refuse(error, { caller: exchange.caller }));
      // Every list is sent whole, so no cursor has come from here.
      if (method.endsWith('/list') && (params as { cursor?: unknown } | undefined)?.cursor)
        throw invalidParams('Invalid cursor: this server sends each list whole.');
      return handlers[method](params as never, exchange);
    },
    access,
    async mayWatch(uri, exchange) {
      const found = served.registry.findResource(uri);
      return found !== undefined && (await access(found.resource, exchange)) === 'allowed';
    },
  };
}
