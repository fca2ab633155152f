import { unescape } from 'node:querystring';
import {
  createFetchWithInit,
  type FetchLike,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import type { Lifecycle } from '../config/lifecycle.js';
import type { Secrets } from '../config/secrets.js';
import type { HttpTarget } from '../config/server-config.js';
import type { SignIn } from '../sign-in/sign-in.js';
import { withToken } from '../sign-in/with-token.js';
import { readEvents } from './event-stream.js';
import { describeFailure, isRefused } from './failures.js';
import { fetchApart } from './fetch.js';
import { capped } from './message-size.js';
import { parseAnswer } from './parse-answer.js';

/** What every connection to one server shares. */
export interface HttpContext {
  secrets: Secrets;
  lifecycle: Lifecycle;
  signIn: SignIn | undefined;
}

export interface StreamEvents {
  lost(reason: string): void;
  /** The stream of notifications is open again, and some may have been missed. */
  reopened(): void;
}

function addressOf(target: HttpTarget, secrets: Secrets): { url: URL; requestInit: RequestInit } {
  const url = new URL(target.url);
  const headers = new Headers();
  for (const [name, value] of Object.entries(target.headers ?? {})) {
    try {
      headers.set(name, value);
    } catch {
      throw new Error(`The header "${name}" has a character that HTTP does not allow.`);
    }
  }
  // `fetch` refuses a URL that holds credentials.
  if (url.username || url.password) {
    const basic = Buffer.from(`${unescape(url.username)}:${unescape(url.password)}`).toString('base64');
    secrets.hide(basic);
    if (!headers.has('authorization')) headers.set('authorization', `Basic ${basic}`);
    url.username = url.password = '';
  }
  return { url, requestInit: { headers } };
}

/** The SDK reads an answer that is no stream with `json()`. */
const withOwnParser = (response: Response): Response =>
  Object.assign(response, { json: () => response.text().then(parseAnswer) });

/** A `fetch` that limits the size of each message, and signs in if the server's config allows. */
function fetchFor(url: URL, requestInit: RequestInit, signIn: SignIn | undefined, events: StreamEvents): FetchLike {
  const limited: FetchLike = async (address, init) => {
    const response = await fetchApart(address, init);
    const streams = response.ok && /^text\/event-stream/i.test(response.headers.get('content-type') ?? '');
    if (!streams || response.status === 202) return withOwnParser(capped(response));
    // The SDK would resume the stream, and be sent the same event again.
    return readEvents(response, init?.body, ({ message }) => events.lost(message));
  };
  if (!signIn) return limited;
  const withHeaders = createFetchWithInit(fetch, requestInit);
  // The config's headers are for the server alone, not for its authorisation server elsewhere.
  const forAuth: FetchLike = (address, init) =>
    (new URL(address).origin === url.origin ? withHeaders : fetch)(address, init).then(capped);
  return withToken(limited, signIn, url, forAuth);
}

export function streamableTransport(target: HttpTarget, context: HttpContext, events: StreamEvents): Transport {
  const { secrets, lifecycle, signIn } = context;
  const { url, requestInit } = addressOf(target, secrets);
  const send = fetchFor(url, requestInit, signIn, events);
  let opened = false;

  // The SDK reopens a 2025 server's stream of notifications in silence, and never says that the server is gone.
  async function watchStream(address: string | URL, init: RequestInit): Promise<Response> {
    try {
      const response = await send(address, init);
      if (opened && response.ok) events.reopened();
      if (opened && response.status === 404) events.lost('The server has forgotten the session.');
      opened ||= response.ok;
      return response;
    } catch (error) {
      if (isRefused(error)) events.lost(describeFailure(error));
      throw error;
    }
  }

  return new StreamableHTTPClientTransport(url, {
    requestInit,
    fetch: (address, init) => (init?.method === 'GET' ? watchStream(address, init) : send(address, init)),
    reconnectionOptions: {
      initialReconnectionDelay: lifecycle.backoffMs,
      maxReconnectionDelay: lifecycle.maxBackoffMs,
      reconnectionDelayGrowFactor: 2,
      maxRetries: 1000,
    },
    reconnectionScheduler(reconnect, delay) {
      const timer = setTimeout(reconnect, delay).unref();
      return () => clearTimeout(timer);
    },
  });
}

export function sseTransport(target: HttpTarget, { secrets, signIn }: HttpContext, events: StreamEvents): Transport {
  const { url, requestInit } = addressOf(target, secrets);
  const transport = new SSEClientTransport(url, { requestInit, fetch: fetchFor(url, requestInit, signIn, events) });
  // A session lasts as long as its stream. The SDK would reopen the stream, as a session that was never initialised.
  transport.onerror = (error) => {
    if (!('event' in error)) return;
    events.lost(`The event stream ended: ${error.message}`);
    void transport.close();
  };
  return transport;
}
