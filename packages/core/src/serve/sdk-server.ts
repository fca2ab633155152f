import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type Implementation,
  ProtocolError,
  ProtocolErrorCode,
  type RequestMethod,
  type Result,
  type Server,
  type ServerCapabilities,
  type ServerContext,
  type ServerOptions,
} from '@modelcontextprotocol/server';
import * as z from 'zod';
import { lazy } from '../call/awaitable.js';
import { TASK_METHODS } from './tasks/capability.js';
import type { Store } from '../api/store.js';
import type { Budget } from './limits/budget.js';
import type { ResolvedLimits } from './limits/limits.js';
import { type CallHandler, shortenPlainCalls } from './fast-path/plain-call.js';
import { LeanServer } from './fast-path/sdk-internals.js';
import { isTracing } from './telemetry/trace.js';
import type { AppOptions } from './contract.js';
import type { Dispatcher, Method } from './dispatch/dispatcher.js';
import { type Exchange, MODERN_VERSION, type Origin } from './dispatch/exchange.js';

/** What each transport needs of the application. */
export interface ServerParts {
  dispatcher: Dispatcher;
  store: Store;
  budget: Budget;
  limits: ResolvedLimits;
  options: AppOptions;
  capabilities: ServerCapabilities;
}

export type OriginOf = (context: ServerContext) => Origin;

export const METHODS = {
  tools: ['tools/list', 'tools/call'],
  resources: ['resources/list', 'resources/templates/list', 'resources/read'],
  prompts: ['prompts/list', 'prompts/get'],
  completions: ['completion/complete'],
} satisfies Record<string, Method[]>;

export type Feature = keyof typeof METHODS;

export const featuresOf = (capabilities: ServerCapabilities): Feature[] =>
  (Object.keys(METHODS) as Feature[]).filter((feature) => capabilities[feature]);

/** The arguments of the constructor of a `Server` or an `McpServer`. */
export function serverArguments({ options, capabilities }: ServerParts): [Implementation, ServerOptions] {
  const { name, version, icons, instructions } = options;
  return [
    { name, version, ...(icons && { icons }) },
    { capabilities, instructions, openTelemetry: isTracing() },
  ];
}

/** A request as a server of the SDK's 2.x line sees it. */
export function exchangeOf(server: Server, { mcpReq }: ServerContext, origin: Origin): Exchange {
  const negotiated = server.getNegotiatedProtocolVersion();
  const modern = negotiated !== undefined && negotiated >= MODERN_VERSION;
  const envelope = mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
  return {
    caller: origin.caller,
    headers: origin.headers,
    hold: origin.hold,
    version: negotiated ?? origin.version,
    era: modern ? 'modern' : 'legacy',
    meta: mcpReq._meta,
    signal: mcpReq.signal,
    capabilities: modern ? envelope?.[CLIENT_CAPABILITIES_META_KEY] : server.getClientCapabilities(),
    channel: { notify: mcpReq.notify, log: mcpReq.log, ask: mcpReq.send },
    retry: { responses: mcpReq.inputResponses, state: mcpReq.requestState() },
  };
}

/** The SDK adds these two keys by spreading, which on Node 20 is slow unless they are there: see `LeanServer`. */
const withRoomForStamps = (result: Result): Result => ({
  resultType: 'complete',
  ...result,
  _meta: result._meta ?? {},
});

const taskParams = lazy(() => z.looseObject({ taskId: z.string() }));

function installTaskHandlers(server: Server, dispatcher: Dispatcher, originOf: OriginOf): void {
  // A 2025 client is not offered what it would then be refused.
  const { extensions, ...others } = server.getCapabilities();
  server.getCapabilities = () =>
    (server.getNegotiatedProtocolVersion() ?? MODERN_VERSION) >= MODERN_VERSION ? { ...others, extensions } : others;
  for (const method of TASK_METHODS) {
    server.setRequestHandler(method as string, { params: taskParams() }, (params, context) => {
      const exchange = exchangeOf(server, context, originOf(context));
      if (exchange.era === 'legacy') throw new ProtocolError(ProtocolErrorCode.MethodNotFound, 'Method not found');
      return dispatcher.answer(method, params, { ...exchange, servesTasks: true });
    });
  }
}

/** Has the server answer from the dispatcher. The cost does not depend on the number of tools. */
export function installHandlers(server: Server, { dispatcher, capabilities }: ServerParts, originOf: OriginOf): Server {
  for (const feature of featuresOf(capabilities)) {
    for (const method of METHODS[feature]) {
      const answer: CallHandler = (params, context) => {
        const exchange = exchangeOf(server, context, originOf(context));
        exchange.servesTasks = capabilities.extensions !== undefined;
        const result = dispatcher.answer(method, params as never, exchange);
        return method === 'tools/call' && exchange.era === 'modern' ? result.then(withRoomForStamps) : result;
      };
      const handler =
        method === 'tools/call' && server instanceof LeanServer ? shortenPlainCalls(server, answer) : answer;
      server.setRequestHandler(method as RequestMethod, ({ params }, context) => handler(params, context) as never);
    }
  }
  if (capabilities.extensions) installTaskHandlers(server, dispatcher, originOf);
  return server;
}
