import type { ServerEvent } from '@modelcontextprotocol/server';
import { logFailure } from '../telemetry/failure-log.js';
import type { CallCount, ValueStore } from '../../api/store.js';
import { createMemoryValues } from './memory-values.js';

const MAX_ENTRIES = 100_000;

/** Entries go in as they start, so those that have ended are at the front. */
function dropEnded(entries: Map<string, { ends: number }>, now: number, keepAtMost = Infinity): void {
  for (const [key, { ends }] of entries) {
    if (ends > now && entries.size <= keepAtMost) return;
    entries.delete(key);
  }
}

/** The store of a single process. It starts no timer, and its memory is bounded. */
export function createMemoryStore(maxEntries = MAX_ENTRIES, maxValueBytes?: number): ValueStore {
  const windows = new Map<string, { calls: number; ends: number }>();
  const spent = new Map<string, { ends: number }>();
  const listeners = new Set<(event: ServerEvent) => void>();
  let sweptAt = 0;

  // In bulk, because a Map skips over its deleted entries each time that it is iterated from the front.
  function makeRoomForWindow(now: number): void {
    const full = windows.size >= maxEntries;
    if (!full && now - sweptAt < 1000) return;
    sweptAt = now;
    dropEnded(windows, now, full ? Math.floor(maxEntries * 0.9) : Infinity);
  }

  return {
    ...createMemoryValues(maxValueBytes),
    count(key, windowMs): CallCount {
      const now = performance.now();
      let window = windows.get(key);
      if (!window || window.ends <= now) {
        windows.delete(key);
        makeRoomForWindow(now);
        windows.set(key, (window = { calls: 0, ends: now + windowMs }));
      }
      return { calls: ++window.calls, resetMs: Math.ceil(window.ends - now) };
    },
    spend(id, ttlMs): boolean {
      // The wall clock, since that is what the confirmation itself expires by.
      const now = Date.now();
      dropEnded(spent, now);
      if ((spent.get(id)?.ends ?? 0) > now) return false;
      // To forget an entry early would let it be spent again.
      if (spent.size >= maxEntries) throw new Error(`${maxEntries} spent confirmations have yet to expire.`);
      spent.set(id, { ends: now + ttlMs });
      return true;
    },
    publish(event): void {
      for (const listener of listeners) {
        try {
          listener(event);
        } catch (error) {
          logFailure({ event: 'notice-failed', error });
        }
      }
    },
    subscribe(listener): () => void {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    async close(): Promise<void> {
      listeners.clear();
    },
  };
}
