import { randomUUID } from 'node:crypto';
import {
  isInitializeRequest,
  isSpecType,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.js';
import { rpcRefusal } from '../access/reply.js';
import { createLastingServer } from '../connection.js';
import { MODERN_VERSION } from '../dispatch/exchange.js';
import type { ServerParts } from '../sdk-server.js';
import type { HttpResponse, HttpRequest } from './request.js';
import { originOfRequest } from './sdk-handler.js';

export interface SessionLimits {
  maxSessions: number;
  /** Longer than a person has to answer a question. */
  idleMs: number;
}

const LIMITS: SessionLimits = { maxSessions: 1000, idleMs: 30 * 60_000 };

interface Session {
  transport: WebStandardStreamableHTTPServerTransport;
  owner: string | undefined;
  expiry: NodeJS.Timeout;
  /** Its open streams of notices. */
  streams: number;
}

/** The sessions of 2025 clients, in this process. */
export interface Sessions {
  /** Whether the request opens a session or names one. */
  takes(request: HttpRequest, message: unknown): boolean;
  answer(request: Request, message: unknown, caller: Caller): Promise<HttpResponse>;
  close(): Promise<void>;
}

// An address can change under a client, and proves nothing. Then the session's id is the only secret.
const ownerOf = ({ auth, id }: Caller): string | undefined => auth && id;

function counted(response: Response, session: Session): Response {
  const { readable, writable } = new TransformStream();
  const uncount = (): number => session.streams--;
  session.streams++;
  response.body!.pipeTo(writable).then(uncount, uncount);
  return new Response(readable, response);
}

export function createSessions(parts: ServerParts, { maxSessions, idleMs } = LIMITS): Sessions {
  /** The least recently used comes first. */
  const sessions = new Map<string, Session>();

  function keep(id: string, transport: Session['transport'], caller: Caller): void {
    const expire = (): unknown => (session.streams > 0 ? session.expiry.refresh() : transport.close());
    const session: Session = {
      transport,
      owner: ownerOf(caller),
      streams: 0,
      expiry: setTimeout(expire, idleMs).unref(),
    };
    if (sessions.size >= maxSessions) {
      // A caller who opens session after session loses their own first.
      const all = [...sessions.values()];
      void (all.find(({ owner }) => owner === session.owner) ?? all[0]!).transport.close();
    }
    sessions.set(id, session);
  }

  async function open(request: Request, parsedBody: unknown, caller: Caller): Promise<Response> {
    const id = randomUUID();
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => id,
      onsessioninitialized: () => keep(id, transport, caller),
    });
    transport.onclose = () => {
      clearTimeout(sessions.get(id)?.expiry);
      sessions.delete(id);
    };
    await createLastingServer(parts, originOfRequest).connect(transport);
    const response = await transport.handleRequest(request, { parsedBody });
    if (!sessions.has(id)) await transport.close();
    return response;
  }

  return {
    takes: (request, message) =>
      (request.header('mcp-protocol-version') ?? '') < MODERN_VERSION &&
      (Boolean(request.header('mcp-session-id')) || isInitializeRequest(message)),
    async answer(request, parsedBody, caller) {
      const id = request.headers.get('mcp-session-id');
      if (!id) return open(request, parsedBody, caller);
      const session = sessions.get(id);
      if (!session || session.owner !== ownerOf(caller)) return rpcRefusal(404, 'Session not found');
      sessions.delete(id);
      sessions.set(id, session);
      session.expiry.refresh();
      const response = await session.transport.handleRequest(request, { parsedBody });
      // A cancelled request gets no answer, so its stream would stay open for as long as the session.
      const cancelled = isSpecType.CancelledNotification(parsedBody) ? parsedBody.params.requestId : undefined;
      if (cancelled !== undefined && response.ok) session.transport.closeSSEStream(cancelled);
      return request.method === 'GET' && response.ok ? counted(response, session) : response;
    },
    async close() {
      await Promise.all([...sessions.values()].map(({ transport }) => transport.close()));
    },
  };
}
