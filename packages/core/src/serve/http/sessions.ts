import { randomUUID } from 'node:crypto';
import {
  isInitializeRequest,
  isSpecType,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.js';
import { rpcRefusal } from '../access/reply.js';
import { createLastingServer } from '../connection.js';
import { MODERN_VERSION, type Origin } from '../dispatch/exchange.js';
import type { Hold } from '../limits/hold.js';
import { Busy } from '../limits/limits.js';
import { messageCost } from '../limits/message-cost.js';
import type { ServerParts } from '../sdk-server.js';
import { type HttpResponse, type HttpRequest, isStream, type StreamReply, whenOver } from './request.js';
import { answerOfSdk } from './sdk-answer.js';
import { originOfRequest } from './sdk-handler.js';

export interface SessionLimits {
  maxSessions: number;
  /** Longer than a person has to answer a question. */
  idleMs: number;
}

const LIMITS: SessionLimits = { maxSessions: 1000, idleMs: 30 * 60_000 };
/** A server of the SDK, and its transport. */
const SESSION_BYTES = 24 * 1024;

interface Session {
  transport: WebStandardStreamableHTTPServerTransport;
  opener: Caller;
  hold: Hold;
  expiry: NodeJS.Timeout;
  /** Its open streams of notices. */
  streams: number;
}

/** The sessions of 2025 clients, in this process. */
export interface Sessions {
  /** Whether the request opens a session or names one. */
  takes(request: HttpRequest, message: unknown): boolean;
  /** Rejects with `Busy` if there is no room for another session. */
  answer(request: Request, message: unknown, origin: Origin): Promise<HttpResponse>;
  close(): Promise<void>;
}

// An address can change under a client, and proves nothing. Then the session's id is the only secret.
const ownerOf = ({ auth, id }: Caller): string | undefined => auth && id;

/** In a session, to hang up does not cancel a call. So it is counted until its answer comes, which nobody reads. */
function outlivingReader(stream: StreamReply, hold: Hold | undefined): StreamReply {
  const open: StreamReply['open'] = (sink) => {
    const answered = new Promise<void>((resolve) => whenOver(stream, resolve).open(sink));
    return () => hold?.lingerFor(answered);
  };
  return { ...stream, open };
}

export function createSessions(parts: ServerParts, { maxSessions, idleMs } = LIMITS): Sessions {
  /** The least recently used comes first. */
  const sessions = new Map<string, Session>();

  function markUsed(id: string, session: Session): void {
    sessions.delete(id);
    sessions.set(id, session);
    session.expiry.refresh();
    session.hold.allowDrop('kept', () => void session.transport.close());
  }

  function keep(id: string, transport: Session['transport'], opener: Caller, hold: Hold): void {
    const expire = (): unknown => (session.streams > 0 ? session.expiry.refresh() : transport.close());
    const session: Session = { transport, opener, hold, streams: 0, expiry: setTimeout(expire, idleMs).unref() };
    if (sessions.size >= maxSessions) {
      // A caller who opens session after session loses their own first.
      const all = [...sessions.values()];
      void (all.find((each) => each.opener.id === opener.id) ?? all[0]!).transport.close();
    }
    markUsed(id, session);
  }

  async function open(request: Request, parsedBody: unknown, caller: Caller): Promise<HttpResponse> {
    // The server keeps what the client said of itself.
    const hold = parts.budget.keep(caller, SESSION_BYTES + messageCost(JSON.stringify(parsedBody)));
    if (!hold) throw new Busy('maxHeldBytes');
    const id = randomUUID();
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => id,
      onsessioninitialized: () => keep(id, transport, caller, hold),
    });
    transport.onclose = () => {
      clearTimeout(sessions.get(id)?.expiry);
      sessions.delete(id);
      hold.release();
    };
    await createLastingServer(parts, originOfRequest, { hold }).connect(transport);
    const response = await transport.handleRequest(request, { parsedBody });
    if (!sessions.has(id)) await transport.close();
    return answerOfSdk(response);
  }

  return {
    takes: (request, message) =>
      (request.header('mcp-protocol-version') ?? '') < MODERN_VERSION &&
      (Boolean(request.header('mcp-session-id')) || isInitializeRequest(message)),
    async answer(request, parsedBody, { caller, hold }) {
      const id = request.headers.get('mcp-session-id');
      if (!id) return open(request, parsedBody, caller);
      const session = sessions.get(id);
      if (!session || ownerOf(session.opener) !== ownerOf(caller)) return rpcRefusal(404, 'Session not found');
      markUsed(id, session);
      const response = await session.transport.handleRequest(request, { parsedBody });
      // A cancelled request gets no answer, so its stream would stay open for as long as the session.
      const cancelled = isSpecType.CancelledNotification(parsedBody) ? parsedBody.params.requestId : undefined;
      if (cancelled !== undefined && response.ok) session.transport.closeSSEStream(cancelled);
      const answer = await answerOfSdk(response);
      if (!isStream(answer)) return answer;
      if (request.method !== 'GET') return outlivingReader(answer, hold);
      session.streams++;
      return whenOver(answer, () => session.streams--);
    },
    async close() {
      await Promise.all([...sessions.values()].map(({ transport }) => transport.close()));
    },
  };
}
