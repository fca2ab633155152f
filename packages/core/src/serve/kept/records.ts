// What the server keeps for a caller who will come back: the later parts of a result, and tasks.
import type { Caller } from '../access/caller.js';

/** Named records of text fields. A record expires as a whole. */
export interface Records {
  /** Replaces any record of that name. */
  create(name: string, fields: Record<string, string>, terms: Terms & { caller: Caller }): Promise<void>;
  /** One value for each field, in order. */
  read(name: string, fields: string[]): Promise<(string | undefined)[]>;
  /** Does nothing if there is no such record. */
  write(name: string, field: string, text: string): Promise<void>;
  /** Writes a field that has no value yet, and says whether it did. Of several nodes, only one can. */
  claim(name: string, field: string, text: string): Promise<boolean>;
  renew(name: string, terms: Terms): Promise<void>;
  delete(name: string): Promise<void>;
}

export interface Terms {
  /** From now. */
  ttlMs: number;
  /** No work depends on it, so it may be dropped early when memory is short. */
  isIdle: boolean;
}

/** Records that are written once, and then only read. */
export type FixedRecords = Pick<Records, 'create' | 'read'>;
