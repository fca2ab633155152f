import { randomUUID } from 'node:crypto';
import { type CallCount, createMemoryStore, type Store } from '@class2mcp/core/internal';
import { createConnection, parseUrl } from './connection.js';

type Notice = Parameters<Store['publish']>[0];

// One script, so that a node that dies half-way cannot leave a count that never expires.
const COUNT = `
local calls = redis.call('INCR', KEYS[1])
if calls == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
return { calls, redis.call('PTTL', KEYS[1]) }`;

const NOTICE_KINDS = ['tools_list_changed', 'prompts_list_changed', 'resources_list_changed'];

/** Nothing for this node's own notices, which its listeners have had, nor for what is not a notice. */
function noticeOfAnother(message: string, node: string): Notice | undefined {
  try {
    const { from, kind, uri } = JSON.parse(message);
    if (from === node) return undefined;
    if (kind === 'resource_updated' && typeof uri === 'string') return { kind, uri };
    return NOTICE_KINDS.includes(kind) ? { kind } : undefined;
  } catch {
    return undefined;
  }
}

function wholeMs(ms: number): string {
  return String(Math.max(Math.ceil(ms), 1));
}

/**
 * Shares rate counts, spent confirmations, sign-ins, the parts of results and change notices through Redis 6 or later.
 * It connects on first use. While Redis is down, what needs it is refused and other calls go on.
 *
 * @example
 * ```ts
 * await createMcpApp({ catalog, stateKey: process.env.STATE_KEY, store: redisStore('redis://localhost:6379') });
 * ```
 */
export function redisStore(url: string): Required<Store> {
  const address = parseUrl(url, 'redisStore');
  const node = randomUUID();
  const listeners = createMemoryStore();
  // Unlike keys, channels are common to all of a server's databases.
  const channel = `class2mcp:notices:${Number(address.pathname.slice(1))}`;
  const redis = createConnection(address, channel, (message) => {
    const notice = noticeOfAnother(message, node);
    if (notice) listeners.publish(notice);
  });

  return {
    async count(key, windowMs): Promise<CallCount> {
      const window = wholeMs(windowMs);
      const answer = await redis.send(['EVAL', COUNT, '1', `class2mcp:rate:${window}:${key}`, window]);
      const [calls, resetMs] = answer as [number, number];
      return { calls, resetMs };
    },
    async spend(id, ttlMs): Promise<boolean> {
      return (await redis.send(['SET', `class2mcp:spent:${id}`, '1', 'NX', 'PX', wholeMs(ttlMs)])) === 'OK';
    },
    async get(key): Promise<string | undefined> {
      return ((await redis.send(['GET', `class2mcp:value:${key}`])) as string | null) ?? undefined;
    },
    async set(key, value, ttlMs): Promise<void> {
      await redis.send(['SET', `class2mcp:value:${key}`, value, 'PX', wholeMs(ttlMs)]);
    },
    async delete(key): Promise<void> {
      await redis.send(['DEL', `class2mcp:value:${key}`]);
    },
    publish(notice): void {
      listeners.publish(notice);
      // The connection reports an outage once.
      redis.send(['PUBLISH', channel, JSON.stringify({ ...notice, from: node })]).catch(() => {});
    },
    subscribe(listener): () => void {
      redis.open();
      return listeners.subscribe(listener);
    },
    async close(): Promise<void> {
      await Promise.all([listeners.close(), redis.close()]);
    },
  };
}
