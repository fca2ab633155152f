import { setTimeout as sleep } from 'node:timers/promises';
import type { CallCount, ValueStore } from '@class2mcp/core/internal';
import type { Seal } from './seal.js';

const MAX_OPENED = 5000;
const POLL_MS = 25;

/** The store, as this package uses it: it sees only digests of names, and only sealed values. */
export interface Records {
  /** Callers share the value, and must not change it. */
  get<Value>(name: string): Promise<Value | undefined>;
  set(name: string, value: unknown, ttlMs: number): Promise<void>;
  delete(name: string): Promise<void>;
  spend(name: string, ttlMs: number): Promise<boolean>;
  count(name: string, windowMs: number): Promise<CallCount>;
  /**
   * Runs `work` on one node only, while the others wait until `outcome` finds what it left in the store. If that node
   * dies, another takes its place after `ttlMs`.
   */
  once<Value>(
    name: string,
    ttlMs: number,
    steps: { outcome(): Promise<Value | undefined>; work(): Promise<Value> },
  ): Promise<Value>;
}

export function createRecords(store: ValueStore, seal: Seal): Records {
  // The store is asked every time. This only saves making the key, and decrypting a text that has not changed.
  const opened = new Map<string, { key: string; text: string; value: unknown }>();
  const running = new Map<string, Promise<unknown>>();
  const keyOf = (name: string): string => opened.get(name)?.key ?? `login:${seal.digest(name)}`;

  const records: Records = {
    async get<Value>(name: string) {
      const key = keyOf(name);
      const text = await store.get(key);
      if (typeof text !== 'string') return undefined;
      const known = opened.get(name);
      if (known?.text === text) return known.value as Value;
      const value = seal.open<Value>(key, text);
      // To take it as missing would sign its owner out.
      if (value === undefined) throw new Error('A stored sign-in cannot be read. A newer version may have written it.');
      if (opened.size >= MAX_OPENED) opened.clear();
      opened.set(name, { key, text, value });
      return value;
    },
    async set(name, value, ttlMs) {
      const key = keyOf(name);
      await store.set(key, seal.close(key, value), Math.max(ttlMs, 1));
    },
    async delete(name) {
      await store.delete(keyOf(name));
      opened.delete(name);
    },
    spend: async (name, ttlMs) => store.spend(keyOf(name), ttlMs),
    count: async (name, windowMs) => store.count(keyOf(name), windowMs),
    once<Value>(name: string, ttlMs: number, steps: { outcome(): Promise<Value | undefined>; work(): Promise<Value> }) {
      async function takeTurn(): Promise<Value> {
        for (let waited = 0; waited <= 2 * ttlMs; waited += POLL_MS) {
          const outcome = await steps.outcome();
          if (outcome !== undefined) return outcome;
          if (await records.spend(name, ttlMs)) return steps.work();
          await sleep(POLL_MS);
        }
        throw new Error('Another node holds a lock for too long.');
      }
      if (!running.has(name))
        running.set(
          name,
          takeTurn().finally(() => running.delete(name)),
        );
      return running.get(name) as Promise<Value>;
    },
  };
  return records;
}
