import type {
  AuthInfo,
  ClientCapabilities,
  LoggingLevel,
  Server,
  ServerCapabilities,
  ServerContext,
} from '@modelcontextprotocol/server';
import { callerOf } from '../access/caller.js';
import { ProjectError } from '../../api/errors/problem.js';
import type { Channel, Exchange } from '../dispatch/exchange.js';
import { type HostInternals, internalsOf } from '../fast-path/sdk-internals.js';
import { exchangeOf } from '../sdk-server.js';
import type { Notifier } from '../subscriptions.js';

/** An `McpServer` of either line of the SDK. */
export interface AttachedServer {
  server: Notifier & {
    transport?: unknown;
    registerCapabilities(capabilities: ServerCapabilities): void;
    getClientCapabilities(): ClientCapabilities | undefined;
    /** Only in 2.x. */
    getNegotiatedProtocolVersion?(): string | undefined;
  };
  internals: HostInternals;
  /** By session, the level that a client of a 1.x host has set. */
  logLevels: Map<string | undefined, LoggingLevel>;
}

const LOG_LEVELS: LoggingLevel[] = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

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
  const server = (given as Partial<AttachedServer> | undefined)?.server;
  if (typeof server?.registerCapabilities !== 'function') {
    throw new ProjectError({
      code: 'not-an-mcp-server',
      message: 'attach() was given something other than an McpServer.',
      fix: 'Pass an McpServer of @modelcontextprotocol/server 2.x or @modelcontextprotocol/sdk 1.x.',
    });
  }
  if (server.transport) {
    throw new ProjectError({
      code: 'attach-after-connect',
      message: 'attach() was given a server that is already connected, so it cannot declare new capabilities.',
      fix: 'Call attach() before connect().',
    });
  }
  return { server, internals: internalsOf(given as AttachedServer), logLevels: new Map() };
}

function exchangeOfExtra({ server, logLevels }: AttachedServer, extra: Extra): Exchange {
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
        if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(logLevels.get(sessionId) ?? 'debug')) return;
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
