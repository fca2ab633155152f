import { logFailure, ProjectError } from '@class2mcp/core/internal';

const ANSWER_MS = 1000;
const CONNECT_MS = 3000;
const RETRY_MS = 500;
const PING_MS = 5000;

interface Client {
  sendCommand(command: string[]): Promise<unknown>;
  destroy(): void;
}

/** A connection that opens on first use, fails at once while Redis is down, and reopens by itself. */
export interface Connection {
  open(): void;
  send(command: string[]): Promise<unknown>;
  close(): Promise<void>;
}

/** `subject` is the function that was given the URL. */
export function parseUrl(text: string, subject: string): URL {
  try {
    const url = new URL(text);
    decodeURIComponent(url.password);
    if (/^rediss?:$/.test(url.protocol) && url.hostname && /^\/?\d*$/.test(url.pathname)) return url;
  } catch {
    // Its error quotes the URL, and so the password.
  }
  throw new ProjectError({
    code: 'invalid-redis-url',
    subject,
    message: text ? 'Its argument is not a Redis URL.' : 'It was given no URL.',
    fix: 'Write it like "redis://localhost:6379" or "rediss://host:6380/2", with any password percent-encoded.',
  });
}

const isForbidden = (error: unknown): boolean => error instanceof Error && error.message.startsWith('NOPERM');

/** A Redis that hangs must count as down, and the client's own timeout ends once a command is written. */
function within<T>(ms: number, pending: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout;
  const late = new Promise<never>((_, reject) => {
    // After a busy spell, timers run before sockets are read: give an answer that is already here its turn.
    timer = setTimeout(() => setImmediate(() => reject(new Error(`Redis did not answer in ${ms} ms.`))), ms);
  });
  return Promise.race([pending, late]).finally(() => clearTimeout(timer));
}

/** Hears `channel` on the same connection as it sends commands, which takes RESP3, and so Redis 6 or later. */
export function createConnection(url: URL, channel: string, hear: (message: string) => void): Connection {
  let client: Client | undefined;
  let firstAttempt: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let reported = false;
  let closed = false;
  let channelRefused = false;
  const unanswered = new Set<Promise<unknown>>();

  function later(ms: number, step: () => Promise<unknown>): void {
    clearTimeout(timer);
    if (!closed) timer = setTimeout(() => void step().catch(() => {}), ms).unref();
  }

  function retry(error: unknown): void {
    if (closed) return;
    const message = `Redis at ${url.host} is down. Confirmations and sign-ins are refused until it is back.`;
    if (!reported) logFailure({ event: 'store-unavailable', message, error }, decodeURIComponent(url.password));
    reported = true;
    later(RETRY_MS, connect);
  }

  function lose(lost: Client, error: unknown): void {
    if (client !== lost) return;
    client = undefined;
    lost.destroy();
    retry(error);
  }

  /** A user without rights to the channel can still do all else. Any other error is thrown again. */
  function excuseChannel(error: unknown): void {
    if (!isForbidden(error)) throw error;
    if (channelRefused) return;
    channelRefused = true;
    const message = `The user of Redis at ${url.host} may not use the channel ${channel}, so notices do not pass between nodes. All else works. Add "&class2mcp:* +subscribe +publish" to its ACL.`;
    logFailure({ event: 'store-notices-refused', message });
  }

  async function connect(): Promise<void> {
    let attempt: Client | undefined;
    try {
      const { createClient } = await import('@redis/client');
      const socket = { reconnectStrategy: false as const, connectTimeout: CONNECT_MS };
      const next = createClient({ url: url.href, RESP: 3, socket, disableOfflineQueue: true });
      attempt = next;
      next.on('error', (error) => lose(next, error));
      next.unref();
      const subscribed = next.connect().then(() => next.subscribe(channel, hear).catch(excuseChannel));
      await within(CONNECT_MS, subscribed);
      if (closed) return next.destroy();
      client = next;
      if (reported) logFailure({ event: 'store-recovered', message: `Redis at ${url.host} is back.` });
      reported = false;
      later(PING_MS, ping);
    } catch (error) {
      attempt?.destroy();
      retry(error);
    }
  }

  // A node that only listens would otherwise never learn of a dead link.
  async function ping(): Promise<void> {
    later(PING_MS, ping);
    await send(['PING']);
  }

  function open(): void {
    if (!closed) firstAttempt ??= connect();
  }

  async function ask(command: string[]): Promise<unknown> {
    open();
    await firstAttempt;
    const asked = client;
    if (!asked) throw new Error('Redis is down.');
    try {
      return await within(ANSWER_MS, asked.sendCommand(command));
    } catch (error) {
      if (command[0] === 'PUBLISH' && isForbidden(error)) return excuseChannel(error);
      // Also on an error reply such as READONLY: after a failover, a new connection finds the new primary.
      lose(asked, error);
      throw error;
    }
  }

  function send(command: string[]): Promise<unknown> {
    const answer = ask(command).finally(() => unanswered.delete(answer));
    unanswered.add(answer);
    return answer;
  }

  async function close(): Promise<void> {
    await Promise.allSettled(unanswered);
    closed = true;
    clearTimeout(timer);
    client?.destroy();
    client = undefined;
  }

  return { open, send, close };
}
