// `oidc-provider`, set up for plain OAuth, and asked in memory. It never sees a real request, a cookie or a password.
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import Provider, { type Configuration, errors, type KoaContextWithOIDC } from 'oidc-provider';
import requestStorage from 'oidc-provider/lib/helpers/als.js';
import type { Parts } from '../parts.js';
import { SIGN_IN_MS } from '../sign-ins.js';
import { adapterFor, BASE_SCOPE, CODE_SECONDS } from './adapter.js';
import { AUTH_METHODS } from './clients.js';
import { fetchDocument } from './fetch-document.js';

const ACCESS_SECONDS = 3600;

let answering = 0;

/** Before Node 24, an `AsyncLocalStorage` that has been used slows every promise of the process until it is disabled. */
async function withRequestStorage(answer: () => Promise<void>): Promise<void> {
  answering++;
  try {
    await answer();
  } finally {
    if (--answering === 0) requestStorage.disable();
  }
}

export interface Engine {
  provider: Provider;
  /** Resolves to the context that holds the answer. Rejects where the fault is the server's or the store's. */
  ask(
    endpoint: 'authorize' | 'token' | 'revoke',
    parameters: URLSearchParams,
    authorization?: string | null,
  ): Promise<KoaContextWithOIDC>;
}

function configurationOf(parts: Parts): Configuration {
  const { issuer, path } = parts.settings;
  const off = { enabled: false };
  return {
    adapter: (model) => adapterFor(model, parts),
    routes: {
      authorization: `${path}/oauth/authorize`,
      token: `${path}/oauth/token`,
      revocation: `${path}/oauth/revoke`,
    },
    features: {
      devInteractions: off,
      dPoP: off,
      pushedAuthorizationRequests: off,
      rpInitiatedLogout: off,
      userinfo: off,
      revocation: { enabled: true, allowedPolicy: (_, client, token) => token.clientId === client.clientId },
      clientIdMetadataDocument: { enabled: true, ack: 'draft-03' },
      resourceIndicators: {
        enabled: true,
        defaultResource: () => issuer,
        useGrantedResource: () => true,
        getResourceServerInfo(_, resource) {
          if (resource !== issuer) throw new errors.InvalidTarget(`the only resource here is ${issuer}`);
          return { scope: BASE_SCOPE, accessTokenFormat: 'opaque' };
        },
      },
    },
    responseTypes: ['code'],
    pkce: { required: () => true },
    clientAuthMethods: [...AUTH_METHODS],
    // A native client may come back to any port of loopback, or to a scheme of its own.
    clientDefaults: {
      application_type: 'native',
      token_endpoint_auth_method: 'none',
      id_token_signed_response_alg: 'ES256',
    },
    clientBasedCORS: () => false,
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    expiresWithSession: () => false,
    issueRefreshToken: (_, client) => client.grantTypeAllowed('refresh_token'),
    rotateRefreshToken: true,
    ttl: {
      AccessToken: ACCESS_SECONDS,
      AuthorizationCode: CODE_SECONDS,
      RefreshToken: SIGN_IN_MS / 1000,
      Interaction: CODE_SECONDS,
      Session: CODE_SECONDS,
    },
    renderError: (context, out) => void (context.body = out),
    fetch: fetchDocument,
    // It wants both kinds of key, though no cookie of its own and no ID token ever leaves it.
    cookies: { keys: [randomBytes(32).toString('base64')] },
    jwks: { keys: [generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' })] },
  };
}

export function createEngine(parts: Parts): Engine {
  const { issuer, path, url } = parts.settings;
  const provider = new Provider(issuer, configurationOf(parts));
  const outcomes = new WeakMap<object, { context?: KoaContextWithOIDC; error?: unknown }>();
  provider.proxy = true;
  provider.on('server_error', (context, error) => (outcomes.get(context.req)!.error = error));
  provider.use(async (context, next) => {
    context.respond = false;
    await next();
    outcomes.get(context.req)!.context = context as KoaContextWithOIDC;
  });
  const handle = provider.callback();

  return {
    provider,
    async ask(endpoint, parameters, authorization) {
      const [query, body] = endpoint === 'authorize' ? [`?${String(parameters)}`, ''] : ['', String(parameters)];
      const request = Object.assign(new IncomingMessage(new Socket()), {
        method: query ? 'GET' : 'POST',
        url: `${path}/oauth/${endpoint}${query}`,
        complete: true,
        headers: {
          host: url.host,
          'x-forwarded-proto': url.protocol.slice(0, -1),
          accept: 'application/json',
          'content-type': 'application/x-www-form-urlencoded',
          'content-length': String(body.length),
          ...(authorization && { authorization }),
        },
      });
      request.push(body);
      request.push(null);
      const outcome: { context?: KoaContextWithOIDC; error?: unknown } = {};
      outcomes.set(request, outcome);
      await withRequestStorage(() => handle(request, new ServerResponse(request)));
      if (outcome.error || !outcome.context) throw outcome.error ?? new Error('oidc-provider gave no answer.');
      return outcome.context;
    },
  };
}
