import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';

/** Starts everything that is sealed: stored records, client ids and forms. */
const FORMAT = '1.';
const IV_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts JSON, and binds it to a purpose, so that what was sealed for one does not open for another. */
export interface Seal {
  close(purpose: string, value: unknown): string;
  /** Nothing if the text was not sealed with this secret, for this purpose and in this format. */
  open<Value>(purpose: string, text: string): Value | undefined;
  /** The same on every node, and of no use without the secret. */
  digest(text: string): string;
}

/** Two servers that share a secret still get different keys, from their issuers. */
export function createSeal(secret: string, issuer: string): Seal {
  const keyFor = (use: string): Buffer => Buffer.from(hkdfSync('sha256', secret, issuer, `class2mcp login ${use}`, 32));
  const [cipherKey, digestKey] = [keyFor('cipher'), keyFor('digest')];
  return {
    close(purpose, value) {
      const iv = randomBytes(IV_BYTES);
      const cipher = createCipheriv('aes-256-gcm', cipherKey, iv).setAAD(Buffer.from(purpose));
      const parts = [iv, cipher.update(JSON.stringify(value)), cipher.final(), cipher.getAuthTag()];
      return FORMAT + Buffer.concat(parts).toString('base64url');
    },
    open(purpose, text) {
      if (!text.startsWith(FORMAT)) return undefined;
      const bytes = Buffer.from(text.slice(FORMAT.length), 'base64url');
      try {
        const iv = bytes.subarray(0, IV_BYTES);
        const decipher = createDecipheriv('aes-256-gcm', cipherKey, iv, { authTagLength: TAG_BYTES });
        decipher.setAAD(Buffer.from(purpose)).setAuthTag(bytes.subarray(-TAG_BYTES));
        const parts = [decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()];
        return JSON.parse(Buffer.concat(parts).toString());
      } catch {
        return undefined;
      }
    },
    digest: (text) => createHmac('sha256', digestKey).update(text).digest('base64url'),
  };
}
