import type {
  AuthInfo,
  ClientCapabilities,
  LoggingLevel,
  Result,
  Server,
  ServerCapabilities,
  ServerContext,
} from '@modelcontextprotocol/server';
import { callerOf } from '../access/caller.js';
import { ProjectError } from '../../api/errors/problem.js';
import type { Channel, Exchange } from '../dispatch/exchange.js';
import { exchangeOf } from '../sdk-server.js';
import type { Notifier } from '../subscriptions.js';

export type RawRequest = { method: string; params?: Record<string, unknown> };
export type RawHandler = (request: RawRequest, context: unknown) => Promise<Result>;

/**
 * What an `McpServer` has in both lines of the SDK. Some of it is not public: `registerTool` can neither hide a tool
 * from one caller, nor, in 1.x, take a JSON Schema or return a protocol error.
 */
export interface AttachedServer {
  server: Notifier & {
    transport?: unknown;
    _requestHandlers: Map<string, RawHandler>;
    _loggingLevels?: Map<string | undefined, unknown>;
    isMessageIgnored?(level: LoggingLevel, sessionId?: string): boolean;
    registerCapabilities(capabilities: ServerCapabilities): void;
    getClientCapabilities(): ClientCapabilities | undefined;
    /** Only in 2.x. */
    getNegotiatedProtocolVersion?(): string | undefined;
  };
  _registeredTools?: object;
  _registeredPrompts?: object;
  _registeredResources?: object;
  setToolRequestHandlers(): void;
  setResourceRequestHandlers(): void;
  setPromptRequestHandlers(): void;
  setCompletionRequestHandler(): void;
  /** Only in 2.x, whose HTTP handler checks `Mcp-Param-*` headers against it. */
  toolInputSchemaJson?(name: string): unknown;
}

/** The second argument of a handler in 1.x. */
interface Extra {
  signal: AbortSignal;
  sessionId?: string;
  authInfo?: AuthInfo;
  _meta?: Record<string, unknown>;
  requestInfo?: { headers: Record<string, string | string[] | undefined> };
  sendNotification: Channel['notify'];
  sendRequest(request: unknown, resultSchema: unknown, options: unknown): Promise<unknown>;
}

/** Passes for a zod 3 schema. Answers are checked later, as those of any client are. */
const ANY_RESULT = { parse: (data: unknown) => data, safeParse: (data: unknown) => ({ success: true, data }) };

export function asAttachedServer(given: unknown): AttachedServer {
  const host = given as Partial<AttachedServer> | undefined;
  if (!(host?.server?._requestHandlers instanceof Map) || typeof host.setToolRequestHandlers !== 'function') {
    throw new ProjectError({
      code: 'not-an-mcp-server',
      message: 'attach() was given something other than an McpServer.',
      fix: 'Pass an McpServer of @modelcontextprotocol/server 2.x or @modelcontextprotocol/sdk 1.x.',
    });
  }
  if (host.server.transport) {
    throw new ProjectError({
      code: 'attach-after-connect',
      message: 'attach() was given a server that is already connected, so it cannot declare new capabilities.',
      fix: 'Call attach() before connect().',
    });
  }
  return host as AttachedServer;
}

function exchangeOfExtra({ server }: AttachedServer, extra: Extra): Exchange {
  const { signal, sessionId, requestInfo } = extra;
  const entries = Object.entries(requestInfo?.headers ?? {}).filter(([name, value]) => value && !name.startsWith(':'));
  const headers = (): Headers => new Headers(entries.map(([name, value]) => [name, [value].flat().join(', ')]));
  return {
    era: 'legacy',
    caller: callerOf(extra.authInfo),
    headers: requestInfo && headers,
    version: requestInfo?.headers['mcp-protocol-version']?.toString(),
    meta: extra._meta,
    signal,
    capabilities: server.getClientCapabilities(),
    channel: {
      notify: extra.sendNotification,
      async log(level, data) {
        if (server.isMessageIgnored?.(level, sessionId)) return;
        await extra.sendNotification({ method: 'notifications/message', params: { level, data } });
      },
      ask: (question, options) => extra.sendRequest(question, ANY_RESULT, options),
    },
  };
}

/** The caller has only what the host proved, even over stdio. */
export function exchangeOfAttached(host: AttachedServer, context: unknown): Exchange {
  if (!('mcpReq' in (context as object))) return exchangeOfExtra(host, context as Extra);
  const { authInfo, req } = (context as ServerContext).http ?? {};
  return exchangeOf(host.server as unknown as Server, context as ServerContext, {
    caller: callerOf(authInfo),
    headers: req && (() => req.headers),
    version: req?.headers.get('mcp-protocol-version') ?? undefined,
  });
}
