import {
  type AuthProvider,
  isRecord,
  logFailure,
  type ProviderReply,
  type ProviderRequest,
} from '@class2mcp/core/internal';
import { errors } from 'oidc-provider';
import type { Parts } from '../parts.js';
import { createAuthorize } from './authorize.js';
import { AUTH_METHODS, clientIdFor, GRANT_TYPES, registeredClient } from './clients.js';
import { createEngine, type Engine } from './engine.js';
import { json, jsonOf, refusal } from './messages.js';
import { revoke, token } from './tokens.js';

/** The id travels in a URL. */
const MAX_CLIENT_ID_LENGTH = 3000;

type Endpoint = [methods: string[], answer: (request: ProviderRequest) => ProviderReply | Promise<ProviderReply>];

/** RFC 8414. */
function metadata({ settings: { issuer }, scopesInUse }: Parts): ProviderReply {
  const scopes = [...new Set(scopesInUse())].toSorted();
  return json(200, {
    issuer,
    authorization_endpoint: `${issuer}/oauth/authorize`,
    token_endpoint: `${issuer}/oauth/token`,
    registration_endpoint: `${issuer}/oauth/register`,
    revocation_endpoint: `${issuer}/oauth/revoke`,
    response_types_supported: ['code'],
    response_modes_supported: ['query'],
    grant_types_supported: GRANT_TYPES,
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: AUTH_METHODS,
    token_endpoint_auth_signing_alg_values_supported: ['RS256', 'PS256', 'ES256', 'EdDSA'],
    revocation_endpoint_auth_methods_supported: AUTH_METHODS,
    authorization_response_iss_parameter_supported: true,
    client_id_metadata_document_supported: true,
    ...(scopes.length > 0 && { scopes_supported: scopes }),
  });
}

/** RFC 7591. */
async function register(request: ProviderRequest, { provider }: Engine, { seal }: Parts): Promise<ProviderReply> {
  const given = await jsonOf(request);
  if (!isRecord(given))
    return refusal(400, 'invalid_client_metadata', 'The body must be a JSON object of at most 32 KiB.');
  const id = clientIdFor(given, seal);
  if (id.length > MAX_CLIENT_ID_LENGTH)
    return refusal(400, 'invalid_client_metadata', 'The redirect URIs or keys are too long.');
  try {
    await provider.Client.find(id);
  } catch (error) {
    if (!(error instanceof errors.OIDCProviderError)) throw error;
    return refusal(400, error.error, error.error_description ?? error.message);
  }
  return json(201, { ...registeredClient(id, seal), client_id_issued_at: Math.floor(Date.now() / 1000) });
}

/** Answers every path that the provider owns. */
export function createEndpoints(parts: Parts): AuthProvider['answer'] {
  const { path } = parts.settings;
  const engine = createEngine(parts);
  const endpoints = new Map<string, Endpoint>([
    [`/.well-known/oauth-authorization-server${path}`, [['GET', 'HEAD'], () => metadata(parts)]],
    [`${path}/oauth/register`, [['POST'], (request) => register(request, engine, parts)]],
    [`${path}/oauth/authorize`, [['GET', 'POST'], createAuthorize(engine, parts)]],
    [`${path}/oauth/token`, [['POST'], (request) => token(request, engine, parts)]],
    [`${path}/oauth/revoke`, [['POST'], (request) => revoke(request, engine)]],
  ]);

  return async (request) => {
    const [methods, answer] = endpoints.get(request.path) ?? [];
    if (!methods || !answer) return refusal(404, 'invalid_request', 'There is no such endpoint.');
    if (!methods.includes(request.method)) {
      return refusal(405, 'invalid_request', 'Method not allowed.', { allow: methods.join(', ') });
    }
    // Outside the `try`, so that the server refuses a body that is too large as it does any other.
    const body = request.method === 'POST' ? await request.body() : undefined;
    try {
      return await answer({ ...request, body: async () => body });
    } catch (error) {
      // Any other answer would make the client throw its tokens away.
      const description = `Try again soon. Reference: ${logFailure({ event: 'sign-in-unavailable', error })}`;
      return refusal(503, 'temporarily_unavailable', description, { 'retry-after': '5' });
    }
  };
}
