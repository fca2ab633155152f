import type { Store } from '../../api/store.js';
import type { Budget } from '../limits/budget.js';
import type { Hold } from '../limits/hold.js';
import { Busy } from '../limits/limits.js';
import { createCipher, encryptFixed } from './encrypted.js';
import type { FixedRecords } from './records.js';

type TextStore = Store & Required<Pick<Store, 'get' | 'set'>>;

const keyOf = (name: string, field: string): string => `kept:${name}:${field}`;

/** What this node puts in the store counts towards its budget, so that no caller can fill the store. */
function withinBudget(store: TextStore, budget: Budget): FixedRecords {
  const releases = new Map<string, () => void>();
  return {
    async create(name, fields, { caller, ttlMs }) {
      releases.get(name)?.();
      const keys = Object.keys(fields).map((field) => keyOf(name, field));
      const bytes = Object.values(fields).reduce((sum, text) => sum + text.length, 0);
      const release = count(name, keys, budget.keep(caller, bytes), ttlMs);
      try {
        // One at a time, so that a large result does not hold up the store's other commands.
        for (const [field, text] of Object.entries(fields)) await store.set(keyOf(name, field), text, ttlMs);
      } catch (error) {
        release();
        throw error;
      }
    },
    read: (name, fields) => Promise.all(fields.map(async (field) => store.get(keyOf(name, field)))),
  };

  /** Apart from `create`, so that its timer does not keep the record's text alive. */
  function count(name: string, keys: string[], hold: Hold | undefined, ttlMs: number): () => void {
    if (!hold) throw new Busy('maxHeldBytes');
    const release = (): void => {
      clearTimeout(timer);
      hold.release();
      releases.delete(name);
    };
    const timer = setTimeout(release, ttlMs).unref();
    releases.set(name, release);
    hold.allowDrop('kept', () => {
      release();
      void Promise.allSettled(keys.map(async (key) => store.delete?.(key)));
    });
    return release;
  }
}

/** Records in the user's `store`, where any node finds them. While it is full or out of reach, `memory` stands in. */
export function createStoreRecords(
  store: TextStore,
  secret: string | Uint8Array,
  budget: Budget,
  memory: FixedRecords,
): FixedRecords {
  const shared = encryptFixed(withinBudget(store, budget), createCipher(secret));
  return {
    create: (...record) => shared.create(...record).catch(() => memory.create(...record)),
    async read(name, fields) {
      const here = await memory.read(name, fields);
      return here.includes(undefined) ? shared.read(name, fields) : here;
    },
  };
}
