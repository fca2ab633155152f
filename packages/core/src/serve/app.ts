import { setImmediate as nextTurn } from 'node:timers/promises';
import { type CallToolResult, InMemoryTransport, type ServerCapabilities } from '@modelcontextprotocol/server';
import { callerOf, LOCAL_CALLER } from './access/caller.js';
import { createGate } from './access/gate.js';
import type { Registry } from '../call/registry.js';
import { createBudget } from './limits/budget.js';
import { resolveLimits } from './limits/limits.js';
import { createRateLimit } from './limits/rate.js';
import { createMemoryStore } from './store/memory-store.js';
import { logFailure } from './telemetry/failure-log.js';
import { attach } from './attach/attach.js';
import { serveCheckedConnection, serveConnection } from './connection.js';
import type { AppCallOptions, AppHooks, AppOptions, ServedApp } from './contract.js';
import { createDispatcher } from './dispatch/dispatcher.js';
import { type Exchange, MODERN_VERSION } from './dispatch/exchange.js';
import { exitSoon } from './dispatch/exit.js';
import { outliveStrayErrors } from './dispatch/stray-errors.js';
import type { HttpSide } from './http/http-side.js';
import { isMountedEndpoint, type HostRequest, pathOf } from './http/paths.js';
import { createStateSeal } from './questions/state.js';
import { hasTasks } from './results/offer.js';
import { TASKS_CAPABILITY } from './tasks/capability.js';
import type { ServerParts } from './sdk-server.js';
import { createStdioTransport, type StdioTransport } from './stdio/transport.js';

export type * from './contract.js';

function capabilitiesOf(
  registry: Registry,
  { visible }: AppOptions,
  { changing = false }: AppHooks,
): ServerCapabilities {
  const { prompts, resources } = registry;
  const [hasPrompts, hasResources] = [changing || prompts.size > 0, changing || resources.size > 0];
  const listChanged = changing || visible !== undefined;
  return {
    tools: { listChanged },
    logging: {},
    ...(hasPrompts && { prompts: { listChanged } }),
    ...(hasResources && { resources: { listChanged, subscribe: true } }),
    ...((hasPrompts || hasResources) && { completions: {} }),
    ...(hasTasks(registry) && TASKS_CAPABILITY),
  };
}

function exchangeFromCode({ auth, headers, signal, confirm }: AppCallOptions, inFull: boolean): Exchange {
  const given = headers && new Headers(headers);
  const caller = auth ? callerOf(auth) : LOCAL_CALLER;
  return { caller, headers: given && (() => given), era: 'modern', version: MODERN_VERSION, signal, confirm, inFull };
}

export function createApp(registry: Registry, options: AppOptions, hooks: AppHooks = {}): ServedApp {
  const { errors, middleware, visible, confirmFallback, stateKey, store = createMemoryStore() } = options;
  const limits = resolveLimits(options.limits);
  const budget = createBudget(limits);
  const rate = createRateLimit(limits, store);
  const policy = { errors, middleware, visible, confirmFallback, limits, store, rate, seal: createStateSeal(stateKey) };
  const dispatcher = createDispatcher(registry, policy, options, budget);
  const capabilities = capabilitiesOf(registry, options, hooks);
  const parts: ServerParts = { dispatcher, store, budget, limits, options, capabilities };
  const gate = createGate(options, () => {
    const { tools, prompts, resources } = dispatcher.served;
    return [...tools, ...prompts, ...resources].flatMap((entry) => entry.scopes ?? []);
  });
  const resourcePath = options.auth && pathOf(new URL(options.auth.resource).pathname);
  /** Besides `/mcp`. A resource that is a bare origin must not take the host's home page. */
  const isOurPath = (path: string): boolean => gate.owns(path) || (path === resourcePath && path !== '/');

  const connections = new Set<{ close(): Promise<void> }>();
  let stdio: StdioTransport | undefined;
  let loadingHttp: Promise<HttpSide> | undefined;
  let closing: Promise<void> | undefined;
  let closed = false;

  const { longCalls, loadedLongCalls } = dispatcher.toolCalls;

  /** Only a node that serves takes jobs from the queue. One that makes a call and ends would hold them up. */
  function joinQueue(): void {
    if (!options.tasks?.queue || closing) return;
    void Promise.resolve(longCalls()).catch((error: unknown) => logFailure({ event: 'queue-unavailable', error }));
  }

  const http = (): Promise<HttpSide> =>
    (loadingHttp ??= import('./http/http-side.js').then(({ createHttpSide }) => {
      joinQueue();
      const state = { closing: () => closing !== undefined, closed: () => closed };
      return createHttpSide(parts, { gate, limits, routes: hooks.routes ?? [], ...state });
    }));

  async function drain(): Promise<void> {
    // A turn lets a message that has been read reach the dispatcher, and then lets its answer be written.
    await nextTurn();
    await Promise.all([dispatcher.inFlight.finished(), loadedLongCalls().then((each) => each?.drain())]);
    await nextTurn();
  }

  async function shutDown(): Promise<void> {
    // Calls that arrive meanwhile are served: a load balancer needs a moment to act on /healthz.
    await drain();
    const side = await loadingHttp;
    await side?.stopAccepting();
    stdio?.stopReading();
    closed = true;
    await drain();
    await Promise.all([side?.close(), ...Array.from(connections, (connection) => connection.close())]);
    try {
      await (await loadedLongCalls())?.close();
      await hooks.onClose?.();
    } finally {
      await store.close();
    }
  }
  const close = (): Promise<void> => (closing ??= shutDown().finally(stopOutliving));
  const stopOutliving = options.strayErrors === 'log' ? outliveStrayErrors(close) : undefined;

  function assertOpen(): void {
    if (closed) throw new Error('The application has been closed.');
  }

  /** The user's timers and pools would keep the process alive for a client that has gone. */
  function exit(): void {
    void close()
      .catch((error: unknown) => logFailure({ event: 'close-failed', error }))
      .then(() => exitSoon());
  }

  const callFromCode =
    (inFull: boolean): ServedApp['call'] =>
    async (name, args, given) => {
      assertOpen();
      const exchange = exchangeFromCode(given ?? {}, inFull);
      return (await dispatcher.answer('tools/call', { name, arguments: args ?? {} }, exchange)) as CallToolResult;
    };

  function listChanged(): void {
    for (const list of ['tools', 'prompts', 'resources'] as const) store.publish({ kind: `${list}_list_changed` });
  }

  return {
    async serveStdio() {
      assertOpen();
      if (stdio) return;
      joinQueue();
      stdio = createStdioTransport(limits, exit, budget);
      connections.add(serveCheckedConnection(parts, stdio));
    },
    async listen(listenOptions = {}) {
      assertOpen();
      return (await http()).listen(listenOptions);
    },
    nodeHandler(request: HostRequest, response, nextOrBody) {
      const next = typeof nextOrBody === 'function' ? nextOrBody : undefined;
      if (isMountedEndpoint(request) || isOurPath(pathOf(request.originalUrl ?? request.url ?? '/'))) {
        void http().then((side) => side.answerNode(request, response, next ? undefined : nextOrBody));
      } else if (next) next();
      else response.writeHead(404).end();
    },
    fetch: async (request) => (await http()).fetch(request, isOurPath),
    attach(server) {
      attach(parts, server);
      joinQueue();
    },
    call: callFromCode(false),
    callInFull: callFromCode(true),
    drain,
    get tools() {
      return structuredClone(dispatcher.served.allTools('modern'));
    },
    resourceUpdated: (uri) => store.publish({ kind: 'resource_updated', uri }),
    listChanged,
    close,
    replace(next) {
      dispatcher.replace(next);
      listChanged();
    },
    connect() {
      assertOpen();
      const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
      const connection = serveConnection(parts, serverEnd);
      const { onclose } = serverEnd;
      serverEnd.onclose = () => {
        connections.delete(connection);
        onclose?.();
      };
      connections.add(connection);
      return clientEnd;
    },
  };
}
