import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { type Exchange, repeat } from './exchange.js';

const SESSION_HEADER = 'mcp-session-id';
const SETS_STATE = /"method"\s*:\s*"(?:notifications\/initialized|logging\/setLevel|resources\/(?:un)?subscribe)"/;
const MAX_SESSIONS = 200;

interface Session {
  /** The requests that made it what it is, `initialize` first. */
  history: Exchange[];
  port: number;
  /** Its id in the version at `port`. */
  id: Promise<string | undefined>;
}

async function replay(port: number, history: Exchange[], authorization?: string): Promise<string | undefined> {
  let id: string | undefined;
  for (const exchange of history) {
    const headers = { ...exchange.headers, authorization, [SESSION_HEADER]: id };
    const response = await repeat(port, { ...exchange, headers });
    id ??= response.headers[SESSION_HEADER] as string | undefined;
    await finished(response.resume());
  }
  return id;
}

/** With `legacySessions`, a 2025 client's session lives in one version. This opens it again in each later one. */
export class Sessions {
  readonly #byClientId = new Map<string, Session>();

  /** A client's headers, as the version at `port` knows its session. */
  async headersFor(port: number, headers: IncomingHttpHeaders): Promise<IncomingHttpHeaders> {
    const clientId = headers[SESSION_HEADER] as string;
    const session = this.#byClientId.get(clientId);
    if (!session) return headers;
    if (session.port !== port) {
      Object.assign(session, { port, id: replay(port, session.history, headers.authorization).catch(() => undefined) });
    }
    return { ...headers, [SESSION_HEADER]: (await session.id) ?? clientId };
  }

  /** Learns from an answer, and gives its headers as the client knows its session. */
  answered(port: number, exchange: Exchange, { headers, statusCode = 500 }: IncomingMessage): IncomingHttpHeaders {
    const [clientId, given] = [exchange.headers[SESSION_HEADER], headers[SESSION_HEADER]] as (string | undefined)[];
    if (!clientId) {
      if (given) this.#byClientId.set(given, { history: [exchange], port, id: Promise.resolve(given) });
      if (this.#byClientId.size > MAX_SESSIONS) this.#byClientId.delete(this.#byClientId.keys().next().value!);
      return headers;
    }
    if (statusCode < 300 && exchange.method === 'DELETE') this.#byClientId.delete(clientId);
    if (statusCode < 300 && SETS_STATE.test(String(exchange.body)))
      this.#byClientId.get(clientId)?.history.push(exchange);
    return given ? { ...headers, [SESSION_HEADER]: clientId } : headers;
  }
}
