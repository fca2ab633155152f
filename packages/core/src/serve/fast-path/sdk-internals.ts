// Every member of the MCP SDK that we use and that it does not promise to keep. Each is probed before it is relied on:
// without one, the fast paths give way to the SDK's own way, and `attach` refuses.
import {
  type BaseContext,
  type JSONRPCRequest,
  type MessageExtraInfo,
  type Result,
  Server,
  type ServerContext,
  type Transport,
} from '@modelcontextprotocol/server';
import { ProjectError } from '../../api/errors/problem.js';

/**
 * A server for many requests. The SDK builds each context as `{ ...base, more }`, for which Node 20 makes new hidden
 * classes every time: they miss every cache, and only a full collection frees them. Of what it adds, only `log` and the
 * HTTP request are read here. A release that no longer calls `buildContext` builds its contexts as usual.
 */
export class LeanServer extends Server {
  protected override buildContext(base: BaseContext, extra?: MessageExtraInfo): ServerContext {
    if (extra?.request) return super.buildContext(base, extra);
    const context = base as ServerContext;
    context.mcpReq.log = (...message) => super.buildContext(base, extra).mcpReq.log(...message);
    return context;
  }
}

/** Has a server speak `version` with no handshake. Returns whether that worked. */
export function pinVersion(server: Server, version: string): boolean {
  Object.assign(server, { _negotiatedProtocolVersion: version });
  return server.getNegotiatedProtocolVersion() === version;
}

/**
 * The way into a connected server for a message that is known to be a request. Its `onmessage` would first try the
 * schemas of a result and of an error, and a zod parse that fails costs more than a whole call. All that the SDK checks
 * of a request comes after that. A release without `_onrequest` gets `onmessage`.
 */
export function requestEntry(server: Server, transport: Transport): (request: JSONRPCRequest) => void {
  const { _onrequest: enter } = server as unknown as { _onrequest?: (request: JSONRPCRequest) => void };
  return typeof enter === 'function' ? enter.bind(server) : (request) => transport.onmessage?.(request);
}

export type RawRequest = { method: string; params?: Record<string, unknown> };
export type RawHandler = (request: RawRequest, context: unknown) => Promise<Result>;

const SET_UP = {
  tools: 'setToolRequestHandlers',
  resources: 'setResourceRequestHandlers',
  prompts: 'setPromptRequestHandlers',
  completions: 'setCompletionRequestHandler',
} as const;

const REGISTERED = {
  tool: '_registeredTools',
  prompt: '_registeredPrompts',
  resource: '_registeredResources',
} as const;

/**
 * The inside of an `McpServer` of either line of the SDK. `attach` needs it because `registerTool` can neither hide a
 * tool from one caller, nor, in 1.x, take a JSON Schema or return a protocol error.
 */
export interface HostInternals {
  handlers: Map<string, RawHandler>;
  /** The names, or for resources the URIs, that the host has registered. */
  registered(kind: keyof typeof REGISTERED): string[];
  /** Has the host install its own handlers of a feature. */
  setUp(feature: keyof typeof SET_UP): void;
  /** Tells a host of 1.x the level that a client has set, for the host's own messages. Ours do not depend on it. */
  shareLogLevel(sessionId: string | undefined, level: unknown): void;
  /** Has the HTTP handler of 2.x check `Mcp-Param-*` headers against our schemas too. */
  checkHeadersBy(schemaOf: (tool: string) => unknown): void;
}

type McpServerInside = Record<(typeof SET_UP)[keyof typeof SET_UP], () => void> &
  Record<(typeof REGISTERED)[keyof typeof REGISTERED], object> & {
    server: {
      _requestHandlers: Map<string, RawHandler>;
      _loggingLevels?: Map<string | undefined, unknown>;
      getNegotiatedProtocolVersion?: unknown;
    };
    toolInputSchemaJson?(name: string): unknown;
  };

function missingMembers(host: McpServerInside): string[] {
  const isSecondLine = host.server.getNegotiatedProtocolVersion !== undefined;
  const functions = [...Object.values(SET_UP), ...(isSecondLine ? (['toolInputSchemaJson'] as const) : [])];
  return [
    ...(host.server._requestHandlers instanceof Map ? [] : ['_requestHandlers']),
    ...Object.values(REGISTERED).filter((name) => Object.prototype.toString.call(host[name]) !== '[object Object]'),
    ...functions.filter((name) => typeof host[name] !== 'function'),
  ];
}

/** Throws `ProjectError`, having changed nothing, if the host's release of the SDK is built differently. */
export function internalsOf(mcpServer: { server: object }): HostInternals {
  const host = mcpServer as McpServerInside;
  const missing = missingMembers(host);
  if (missing.length > 0) {
    throw new ProjectError({
      code: 'unsupported-sdk',
      message: `attach() cannot work with this release of the MCP SDK: its McpServer has no ${missing.join(', ')}.`,
      fix: 'Update class2mcp, or go back to the release of the SDK that worked. nodeHandler and fetch need no McpServer.',
    });
  }
  return {
    handlers: host.server._requestHandlers,
    registered: (kind) => Object.keys(host[REGISTERED[kind]]),
    setUp: (feature) => host[SET_UP[feature]](),
    shareLogLevel: (sessionId, level) => void host.server._loggingLevels?.set(sessionId, level),
    checkHeadersBy(schemaOf) {
      const theirs = host.toolInputSchemaJson?.bind(host);
      if (theirs) host.toolInputSchemaJson = (name) => schemaOf(name) ?? theirs(name);
    },
  };
}
