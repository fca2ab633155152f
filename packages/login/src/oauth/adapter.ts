// Where `oidc-provider` keeps its things. Codes and tokens are stored, and nothing that a stranger can cause is.
import { type Adapter, type AdapterPayload, errors } from 'oidc-provider';
import type { Parts } from '../parts.js';
import { registeredClient } from './clients.js';

/** `oidc-provider` grants nothing without a scope. The real ones are in the sign-in, and this one is never shown. */
export const BASE_SCOPE = 'mcp';
export const CODE_SECONDS = 60;

const nothing = async (): Promise<undefined> => undefined;
const KEEPS_NOTHING: Adapter = {
  upsert: nothing,
  find: nothing,
  findByUid: nothing,
  findByUserCode: nothing,
  consume: nothing,
  destroy: nothing,
  // A token is good only while its grant is, so to end the grant is enough.
  revokeByGrantId: nothing,
};

export function adapterFor(model: string, { settings, seal, records, signIns }: Parts): Adapter {
  const tokens: Adapter = {
    ...KEEPS_NOTHING,
    upsert: (id, payload, seconds = 0) => records.set(`${model}:${id}`, payload, seconds * 1000),
    find: async (id) => structuredClone(await records.get<AdapterPayload>(`${model}:${id}`)),
    destroy: (id) => records.delete(`${model}:${id}`),
  };

  /** Of two requests with one code, one gets here first. The other shows that the code was copied. */
  async function consumeCode(id: string): Promise<void> {
    if (await records.spend(`used:${id}`, 2 * CODE_SECONDS * 1000)) return;
    const code = await tokens.find(id);
    if (code?.grantId) await signIns.end(code.grantId);
    throw new errors.InvalidGrant('authorization code already consumed');
  }

  async function findGrant(id: string): Promise<AdapterPayload | undefined> {
    const signIn = await signIns.find(id);
    if (!signIn) return undefined;
    const { subject: accountId, clientId, endsAt } = signIn;
    return {
      jti: id,
      accountId,
      clientId,
      exp: Math.floor(endsAt / 1000),
      resources: { [settings.issuer]: BASE_SCOPE },
    };
  }

  const adapters: Record<string, Adapter> = {
    AccessToken: tokens,
    // The token endpoint holds a lock on it, and marks it as used only when its successor is safely stored.
    RefreshToken: tokens,
    AuthorizationCode: { ...tokens, consume: consumeCode },
    Grant: { ...KEEPS_NOTHING, find: findGrant, destroy: (id) => signIns.end(id) },
    Client: { ...KEEPS_NOTHING, find: async (id) => registeredClient(id, seal) },
  };
  return adapters[model] ?? KEEPS_NOTHING;
}
