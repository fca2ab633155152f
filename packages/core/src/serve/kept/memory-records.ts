import type { Budget } from '../limits/budget.js';
import type { Hold } from '../limits/hold.js';
import { Busy } from '../limits/limits.js';
import type { Records, Terms } from './records.js';

/** The map, the timer and the hold of one record. */
const RECORD_BYTES = 1024;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Kept {
  fields: Map<string, string>;
  hold: Hold;
  timer?: NodeJS.Timeout;
}

function bytesOf(fields: Map<string, string>): number {
  let bytes = RECORD_BYTES;
  for (const [field, text] of fields) bytes += 2 * (field.length + text.length);
  return bytes;
}

/** Records in this process. Each counts towards its caller's share of the budget. */
export function createMemoryRecords(budget: Budget): Records {
  const all = new Map<string, Kept>();

  function forget(name: string): void {
    const kept = all.get(name);
    clearTimeout(kept?.timer);
    kept?.hold.release();
    all.delete(name);
  }

  function renew(name: string, { ttlMs, isIdle }: Terms): void {
    const kept = all.get(name);
    if (!kept) return;
    clearTimeout(kept.timer);
    kept.timer = setTimeout(forget, Math.min(ttlMs, LONGEST_TIMER_MS), name).unref();
    if (isIdle) kept.hold.allowDrop('kept', () => forget(name));
    else kept.hold.forbidDrop();
  }

  function write(name: string, field: string, text: string): boolean {
    const kept = all.get(name);
    kept?.hold.resize(bytesOf(kept.fields.set(field, text)));
    return kept !== undefined;
  }

  return {
    async create(name, given, terms) {
      forget(name);
      const fields = new Map(Object.entries(given));
      const hold = budget.keep(terms.caller, bytesOf(fields));
      if (!hold) throw new Busy('maxHeldBytes');
      all.set(name, { fields, hold });
      renew(name, terms);
    },
    read: async (name, fields) => fields.map((field) => all.get(name)?.fields.get(field)),
    write: async (name, field, text) => void write(name, field, text),
    claim: async (name, field, text) => !all.get(name)?.fields.has(field) && write(name, field, text),
    renew: async (name, terms) => renew(name, terms),
    delete: async (name) => forget(name),
  };
}
