import { isSpecType, type LoggingLevel, type Result } from '@modelcontextprotocol/server';
import { callerOf } from '../access/caller.js';
import type { Registry } from '../../call/registry.js';
import { wellFormedJson } from '../../call/results/well-formed.js';
import { ProjectError } from '../../api/errors/problem.js';
import type { Store } from '../../api/store.js';
import type { Method } from '../dispatch/dispatcher.js';
import { type Exchange, MODERN_VERSION } from '../dispatch/exchange.js';
import type { ServedRegistry } from '../dispatch/served-registry.js';
import type { RawHandler, RawRequest } from '../fast-path/sdk-internals.js';
import { checkParsedDepth } from '../limits/depth.js';
import { messageCost, REQUEST_BYTES } from '../limits/message-cost.js';
import { dropNullArguments } from '../null-arguments.js';
import { featuresOf, METHODS, type ServerParts } from '../sdk-server.js';
import { createSubscriptions, SUBSCRIPTION_METHODS, type Subscriptions } from '../subscriptions.js';
import { asAttachedServer, exchangeOfAttached, type AttachedServer } from './attached-server.js';

const LISTS: Partial<Record<Method, string>> = {
  'tools/list': 'tools',
  'resources/list': 'resources',
  'resources/templates/list': 'resourceTemplates',
  'prompts/list': 'prompts',
};

/** A request that is malformed is the host's to refuse. */
function isOurs(request: RawRequest, served: ServedRegistry): boolean {
  const { prompts, resources } = served.registry;
  if (request.method === 'tools/call')
    return isSpecType.CallToolRequest(request) && served.offersTool(request.params.name);
  if (isSpecType.GetPromptRequest(request)) return prompts.has(request.params.name);
  if (isSpecType.CompleteRequest(request)) {
    const { ref } = request.params;
    return ref.type === 'ref/prompt' ? prompts.has(ref.name) : resources.has(ref.uri);
  }
  const uri = request.params?.['uri'];
  return typeof uri === 'string' && served.registry.findResource(uri) !== undefined;
}

function refuseClashes({ internals }: AttachedServer, { tools, prompts, resources }: Registry): void {
  const kinds = [
    ['tool', tools],
    ['prompt', prompts],
    ['resource', resources],
  ] as const;
  for (const [kind, ours] of kinds) {
    const name = internals.registered(kind).find((each) => ours.has(each));
    if (name === undefined) continue;
    throw new ProjectError({
      code: 'attach-clash',
      message: `The server already has a ${kind} ${JSON.stringify(name)}.`,
      fix: 'Rename one of the two.',
    });
  }
}

// A host may make a server for each request, and nothing tells us when it is done with one.
const forgotten = new FinalizationRegistry<() => void>((unsubscribe) => unsubscribe());

function deliverWhileAlive(store: Store, held: WeakRef<Subscriptions>): () => void {
  return store.subscribe((event) => held.deref()?.deliver(event));
}

function addSubscriptions(host: AttachedServer, { dispatcher, store }: ServerParts): void {
  const { server } = host;
  const { handlers } = host.internals;
  const listener = { caller: callerOf(undefined), era: 'modern' } as const;
  const isModern = (): boolean => (server.getNegotiatedProtocolVersion?.() ?? '') >= MODERN_VERSION;
  const subscriptions = createSubscriptions(dispatcher, server, {
    listener: () => (isModern() ? listener : undefined),
  });
  server.registerCapabilities({ resources: { subscribe: true } });
  for (const method of SUBSCRIPTION_METHODS) {
    const theirs = handlers.get(method);
    handlers.set(method, async (request, context) => {
      if (!isOurs(request, dispatcher.served)) return (await theirs?.(request, context)) ?? {};
      return subscriptions[method](request.params!['uri'] as string, exchangeOfAttached(host, context));
    });
  }
  forgotten.register(subscriptions, deliverWhileAlive(store, new WeakRef(subscriptions)));
}

function addLogging({ server, internals, logLevels }: AttachedServer): void {
  server.registerCapabilities({ logging: {} });
  // In 1.x, only the constructor adds this handler.
  const theirs = internals.handlers.get('logging/setLevel');
  internals.handlers.set('logging/setLevel', async (request, context) => {
    const { sessionId } = context as { sessionId?: string };
    const level = request.params?.['level'] as LoggingLevel;
    const result = theirs ? await theirs(request, context) : internals.shareLogLevel(sessionId, level);
    logLevels.set(sessionId, level);
    return result ?? {};
  });
}

/** The host's transport writes the result, so half of a surrogate pair has to be mended before it gets there. */
function wellFormed(result: Result): Result {
  const json = JSON.stringify(result);
  const mended = wellFormedJson(json);
  return mended === json ? result : (JSON.parse(mended) as Result);
}

/** The host has read the message and will write the answer, so only the call between them can be counted. */
async function answerWithinBudget(
  { budget, dispatcher, limits }: ServerParts,
  method: Method,
  { params }: RawRequest,
  exchange: Exchange,
): Promise<Result> {
  checkParsedDepth(params, limits);
  const hold = (exchange.hold = budget.open(exchange.caller));
  try {
    await budget.grow(hold, { calls: 1, bytes: REQUEST_BYTES + messageCost(JSON.stringify(params ?? {})) });
    return await dispatcher.answer(method, params, exchange);
  } finally {
    hold.release();
  }
}

/** Puts our handlers in front of the host's. The cost does not depend on the number of our tools. */
export function attach(parts: ServerParts, given: unknown): void {
  const host = asAttachedServer(given);
  const { dispatcher, capabilities } = parts;
  refuseClashes(host, dispatcher.served.registry);

  function inFrontOf(theirs: RawHandler, method: Method): RawHandler {
    const list = LISTS[method];
    return async (request, context) => {
      const ours = (): Promise<Result> => answerWithinBudget(parts, method, request, exchangeOfAttached(host, context));
      dropNullArguments(request);
      if (!list) return isOurs(request, dispatcher.served) ? ours().then(wellFormed) : theirs(request, context);
      const result = await theirs(request, context);
      if (request.params?.['cursor'] !== undefined) return result;
      return { ...result, [list]: [result[list], (await ours())[list]].flat() };
    };
  }

  const { handlers } = host.internals;
  for (const feature of featuresOf(capabilities)) {
    // The host sets its handlers up at its first registration, and would then refuse to replace ours.
    if (!handlers.has(METHODS[feature][0]!)) host.internals.setUp(feature);
    for (const method of METHODS[feature]) {
      const theirs = handlers.get(method);
      if (theirs) handlers.set(method, inFrontOf(theirs, method));
    }
  }
  addLogging(host);
  if (capabilities.resources) addSubscriptions(host, parts);
  host.internals.checkHeadersBy((name) => dispatcher.served.mirroredSchema(name));
}
