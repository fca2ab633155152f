// Whatever leaves the process for a store or a queue is encrypted, and is filed under a digest of its name.
import { createHmac } from 'node:crypto';
import { compactDecrypt } from 'jose/jwe/compact/decrypt';
import { CompactEncrypt } from 'jose/jwe/compact/encrypt';
import type { FixedRecords, Records } from './records.js';

/**
 * The form of all that is encrypted here: the pages of a result, a task's fields and a job. Nodes of two versions meet
 * in a rolling restart, so a change to any of them needs a new number, and the old ones must still be read.
 */
const FORMAT = 1;

export interface Cipher {
  /** Stands for a name, and tells nothing of it. */
  digest(this: void, name: string): string;
  encrypt(this: void, text: string, ...place: string[]): Promise<string>;
  /** Rejects if the text was altered, was encrypted for another place or with another secret, or has a later format. */
  decrypt(this: void, text: string, ...place: string[]): Promise<string>;
}

/** Each place has a key of its own. A record's name holds its random id, so it is safe even with an empty secret. */
export function createCipher(secret: string | Uint8Array): Cipher {
  const derive = (...words: string[]): Buffer => createHmac('sha256', secret).update(JSON.stringify(words)).digest();
  const header = { alg: 'dir', enc: 'A256GCM', format: FORMAT };
  const only = { keyManagementAlgorithms: [header.alg], contentEncryptionAlgorithms: [header.enc] };
  return {
    digest: (name) => derive('name', name).toString('base64url'),
    encrypt: (text, ...place) =>
      new CompactEncrypt(Buffer.from(text)).setProtectedHeader(header).encrypt(derive('key', ...place)),
    async decrypt(text, ...place) {
      const { plaintext, protectedHeader } = await compactDecrypt(text, derive('key', ...place), only);
      if (protectedHeader['format'] === FORMAT) return Buffer.from(plaintext).toString();
      throw new Error('A later version of class2mcp stored this result or task. Upgrade this node to read it.');
    },
  };
}

export function encryptFixed(plain: FixedRecords, { digest, encrypt, decrypt }: Cipher): FixedRecords {
  return {
    async create(name, fields, terms) {
      const entries = Object.entries(fields).map(async ([field, text]) => [field, await encrypt(text, name, field)]);
      await plain.create(digest(name), Object.fromEntries(await Promise.all(entries)), terms);
    },
    async read(name, fields) {
      const texts = await plain.read(digest(name), fields);
      return Promise.all(texts.map(async (text, at) => text && decrypt(text, name, fields[at]!)));
    },
  };
}

export function encryptRecords(plain: Records, cipher: Cipher): Records {
  const { digest, encrypt } = cipher;
  return {
    ...encryptFixed(plain, cipher),
    write: async (name, field, text) => plain.write(digest(name), field, await encrypt(text, name, field)),
    claim: async (name, field, text) => plain.claim(digest(name), field, await encrypt(text, name, field)),
    renew: (name, terms) => plain.renew(digest(name), terms),
    delete: (name) => plain.delete(digest(name)),
  };
}
