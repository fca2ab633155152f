import { format } from 'node:util';
import type { OAuthClientProvider, OAuthDiscoveryState, OAuthTokens } from '@modelcontextprotocol/client';
import type { Secrets } from '../config/secrets.js';

export interface ProviderHooks {
  /** The SDK is about to start a sign-in in the browser. Throwing stops it before anything is stored. */
  beforePerson(): void;
  redirected(url: URL): void;
}

export function hideTokens(secrets: Secrets, tokens: OAuthTokens | undefined): void {
  for (const token of [tokens?.access_token, tokens?.refresh_token, tokens?.id_token]) secrets.hideForNow(token);
}

/** The user's provider for one run of the SDK's `auth`, with every credential that passes made known to `secrets`. */
export function watchedProvider(
  provider: OAuthClientProvider,
  secrets: Secrets,
  hooks: ProviderHooks,
): OAuthClientProvider {
  let discovered: OAuthDiscoveryState | undefined;
  const { sdkLogger = console } = provider;
  const own: Partial<OAuthClientProvider> = {
    async tokens(context) {
      const tokens = await provider.tokens(context);
      hideTokens(secrets, tokens);
      return tokens;
    },
    saveTokens(tokens, context) {
      hideTokens(secrets, tokens);
      return provider.saveTokens(tokens, context);
    },
    async clientInformation(context) {
      const client = await provider.clientInformation(context);
      secrets.hideForNow(client?.client_secret);
      return client;
    },
    saveCodeVerifier(verifier) {
      secrets.hideForNow(verifier);
      return provider.saveCodeVerifier(verifier);
    },
    state() {
      hooks.beforePerson();
      return provider.state?.() ?? '';
    },
    redirectToAuthorization(url) {
      hooks.redirected(url);
      return provider.redirectToAuthorization(url);
    },
    // The SDK's warnings quote the authorisation server, which may quote a credential.
    sdkLogger: { warn: (...parts: unknown[]) => sdkLogger.warn?.(secrets.scrub(format(...parts))) },
    // With these the SDK checks that the code goes to the server that the person was sent to.
    ...(!provider.saveDiscoveryState &&
      !provider.discoveryState && {
        saveDiscoveryState: (state) => void (discovered = state),
        discoveryState: () => discovered,
      }),
  };
  return new Proxy(own as OAuthClientProvider, {
    get(_own, key) {
      if (Object.hasOwn(own, key)) return Reflect.get(own, key) as unknown;
      const value: unknown = Reflect.get(provider, key);
      return typeof value === 'function' ? (value.bind(provider) as unknown) : value;
    },
  });
}
