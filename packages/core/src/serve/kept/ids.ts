import { createHash, randomBytes } from 'node:crypto';
import type { Exchange } from '../dispatch/exchange.js';

export const newId = (): string => randomBytes(16).toString('hex');

/**
 * The name of what is kept under an id. It holds the caller, so that another's id finds nothing, just as an unknown one
 * does. With no `auth`, many people may share an address, and only the credential that they send tells them apart.
 */
export function recordName(id: string, { caller, headers }: Exchange, forwardHeaders: string[] = []): string {
  const sent = caller.auth ? undefined : headers?.();
  const credential = ['authorization', ...forwardHeaders].map((name) => sent?.get(name));
  return createHash('sha256')
    .update(JSON.stringify([id, caller.id, credential]))
    .digest('base64url');
}
