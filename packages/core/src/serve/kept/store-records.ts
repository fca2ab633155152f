import type { Store } from '../../api/store.js';
import { createCipher, encryptFixed } from './encrypted.js';
import type { FixedRecords } from './records.js';

/** Records in the user's `store`, where any node finds them. While it is full or out of reach, `memory` stands in. */
export function createStoreRecords(
  store: Required<Pick<Store, 'get' | 'set'>>,
  secret: string | Uint8Array,
  memory: FixedRecords,
): FixedRecords {
  const plain: FixedRecords = {
    async create(name, fields, { ttlMs }) {
      // One at a time, so that a large result does not hold up the store's other commands.
      for (const [field, text] of Object.entries(fields)) await store.set(`kept:${name}:${field}`, text, ttlMs);
    },
    read: (name, fields) => Promise.all(fields.map(async (field) => store.get(`kept:${name}:${field}`))),
  };
  const shared = encryptFixed(plain, createCipher(secret));
  return {
    create: (...record) => shared.create(...record).catch(() => memory.create(...record)),
    async read(name, fields) {
      const here = await memory.read(name, fields);
      return here.includes(undefined) ? shared.read(name, fields) : here;
    },
  };
}
