import type { ValueStore } from '../../api/store.js';

const MAX_BYTES = 64 * 2 ** 20;
/** What an entry costs besides its text. */
const ENTRY_BYTES = 128;
const SWEEP_MS = 60_000;
const SWEEP_WHEN_FULL_MS = 1000;

const costOf = (key: string, value: string): number => ENTRY_BYTES + 2 * (key.length + value.length);

/** Values with a lifetime. When it is full it refuses new ones, since to drop one early could sign somebody out. */
export function createMemoryValues(maxBytes = MAX_BYTES): Pick<ValueStore, 'get' | 'set' | 'delete'> {
  const entries = new Map<string, { value: string; ends: number }>();
  let bytes = 0;
  let sweptAt = 0;

  function heldBy(key: string): number {
    const entry = entries.get(key);
    return entry ? costOf(key, entry.value) : 0;
  }

  function remove(key: string): void {
    bytes -= heldBy(key);
    entries.delete(key);
  }

  return {
    get(key): string | undefined {
      const entry = entries.get(key);
      return entry && entry.ends > Date.now() ? entry.value : undefined;
    },
    set(key, value, ttlMs): void {
      const now = Date.now();
      const bytesAfter = (): number => bytes - heldBy(key) + costOf(key, value);
      if (Math.abs(now - sweptAt) >= (bytesAfter() > maxBytes ? SWEEP_WHEN_FULL_MS : SWEEP_MS)) {
        sweptAt = now;
        for (const [each, { ends }] of entries) if (ends <= now) remove(each);
      }
      if (bytesAfter() > maxBytes) throw new Error(`The store in memory is full: it holds at most ${maxBytes} bytes.`);
      bytes = bytesAfter();
      entries.set(key, { value, ends: now + ttlMs });
    },
    delete: remove,
  };
}
