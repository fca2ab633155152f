import { randomUUID } from 'node:crypto';
import type { ServerConfig } from '@class2mcp/bridge';

type Provider = NonNullable<ServerConfig['authProvider']>;

/** Keeps the registration and the tokens in memory, so the person signs in at each run. */
export function memoryProvider(redirectUrl: string): Provider {
  let client: Awaited<ReturnType<Provider['clientInformation']>>;
  let tokens: Awaited<ReturnType<Provider['tokens']>>;
  let verifier = '';
  return {
    redirectUrl,
    clientMetadata: {
      client_name: 'The sign-in example',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: 'none',
    },
    state: () => randomUUID(),
    clientInformation: () => client,
    saveClientInformation: (given) => void (client = given),
    tokens: () => tokens,
    saveTokens: (given) => void (tokens = given),
    // Without this, a refresh token that has expired would be tried for ever.
    invalidateCredentials(scope) {
      if (scope === 'all' || scope === 'tokens') tokens = undefined;
      if (scope === 'all' || scope === 'client') client = undefined;
    },
    codeVerifier: () => verifier,
    saveCodeVerifier: (given) => void (verifier = given),
    redirectToAuthorization: (url) => console.error(`Sign in at ${url.href}`),
  };
}
