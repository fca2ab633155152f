// A registered client's id is its sealed registration, so that registering stores nothing.
import type { ClientMetadata } from 'oidc-provider';
import type { Seal } from '../seal.js';

export const GRANT_TYPES = ['authorization_code', 'refresh_token'];
export const AUTH_METHODS = ['none', 'client_secret_basic', 'client_secret_post', 'private_key_jwt'] as const;
const MAX_NAME_LENGTH = 100;

/**
 * The part of a client's description that is used here. A client may list more, such as the device grant, for other
 * servers. What is wrong in this part is left for `oidc-provider` to refuse.
 */
export function usedMetadata(given: Record<string, unknown>): Record<string, unknown> {
  const { client_name: name, grant_types: grants, token_endpoint_auth_method: method } = given;
  // A "web" client would be allowed plain http to any host. One of no type is native, and has it only on loopback.
  const allHttps = [given['redirect_uris']].flat().every((uri) => typeof uri === 'string' && /^https:/i.test(uri));
  return {
    client_name: (typeof name === 'string' && name.trim().slice(0, MAX_NAME_LENGTH)) || undefined,
    redirect_uris: given['redirect_uris'],
    application_type: (allHttps && given['application_type']) || undefined,
    grant_types: Array.isArray(grants) ? GRANT_TYPES.filter((type) => grants.includes(type)) : GRANT_TYPES,
    token_endpoint_auth_method: method ?? undefined,
    ...(method === 'private_key_jwt' && { jwks_uri: given['jwks_uri'], jwks: given['jwks'] }),
  };
}

export function clientIdFor(given: Record<string, unknown>, seal: Seal): string {
  const used = usedMetadata(given);
  // The default of RFC 7591.
  used['token_endpoint_auth_method'] ??= 'client_secret_basic';
  return seal.close('client', used);
}

export function registeredClient(id: string, seal: Seal): ClientMetadata | undefined {
  const used = seal.open<Partial<ClientMetadata>>('client', id);
  if (!used) return undefined;
  const hasSecret = used.token_endpoint_auth_method?.startsWith('client_secret');
  const secret = hasSecret && { client_secret: seal.digest(`client secret:${id}`), client_secret_expires_at: 0 };
  return { ...used, response_types: ['code'], client_id: id, ...secret };
}
