import { unescape } from 'node:querystring';
import { SSEClientTransport, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import type { Lifecycle } from '../config/lifecycle.js';
import type { Secrets } from '../config/secrets.js';
import type { HttpTarget } from '../config/server-config.js';
import { describeFailure, isRefused } from './failures.js';
import { fetchApart } from './fetch.js';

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

export function streamableTransport(
  target: HttpTarget,
  secrets: Secrets,
  lifecycle: Lifecycle,
  events: StreamEvents,
): Transport {
  const { url, requestInit } = addressOf(target, secrets);
  let opened = false;

  // The SDK reopens a 2025 server's stream of notifications in silence, and never says that the server is gone.
  async function watchStream(address: string | URL, init: RequestInit): Promise<Response> {
    try {
      const response = await fetchApart(address, init);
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
    fetch: (address, init) => (init?.method === 'GET' ? watchStream(address, init) : fetchApart(address, init)),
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

export function sseTransport(target: HttpTarget, secrets: Secrets, events: StreamEvents): Transport {
  const { url, requestInit } = addressOf(target, secrets);
  const transport = new SSEClientTransport(url, { requestInit, fetch: fetchApart });
  // The stream is the session. Left alone, it would reopen as a new one that was never initialised.
  transport.onerror = (error) => {
    if (!('event' in error)) return;
    events.lost(`The event stream ended: ${error.message}`);
    void transport.close();
  };
  return transport;
}
