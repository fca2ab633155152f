import type { OpenTaskQueue } from '@class2mcp/core/internal/run';

// Scripts, so that a write after a record has expired cannot bring back one that never does.
const CREATE = `
redis.call('DEL', KEYS[1])
redis.call('HSET', KEYS[1], unpack(ARGV, 2))
redis.call('PEXPIRE', KEYS[1], ARGV[1])`;
const setIfThere = (command: 'HSET' | 'HSETNX'): string => `
if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
return redis.call('${command}', KEYS[1], ARGV[1], ARGV[2])`;

/** Each task's record is one hash. */
export function createTaskRecords(send: (command: string[]) => Promise<unknown>): OpenTaskQueue['records'] {
  const key = (name: string): string => `class2mcp:task:${name}`;
  const wholeMs = (ms: number): string => String(Math.ceil(Math.min(ms, Number.MAX_SAFE_INTEGER / 2)));
  return {
    async create(name, fields, { ttlMs }) {
      await send(['EVAL', CREATE, '1', key(name), wholeMs(ttlMs), ...Object.entries(fields).flat()]);
    },
    read: async (name, fields) =>
      ((await send(['HMGET', key(name), ...fields])) as (string | null)[]).map((text) => text ?? undefined),
    async write(name, field, text) {
      await send(['EVAL', setIfThere('HSET'), '1', key(name), field, text]);
    },
    claim: async (name, field, text) => (await send(['EVAL', setIfThere('HSETNX'), '1', key(name), field, text])) === 1,
    async renew(name, { ttlMs }) {
      await send(['PEXPIRE', key(name), wholeMs(ttlMs)]);
    },
    async delete(name) {
      await send(['DEL', key(name)]);
    },
  };
}
