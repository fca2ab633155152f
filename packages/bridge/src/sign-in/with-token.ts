import { extractWWWAuthenticateParams, type FetchLike, withDpopFromProvider } from '@modelcontextprotocol/client';
import { unlessAborted } from '../transports/unless-aborted.js';
import type { Challenge, SignIn } from './sign-in.js';

/** One renewal for a 401 and one for a 403, each perhaps after a renewal that another request began. */
const MAX_SENDS = 5;

function challengeOf(response: Response, serverUrl: URL): Challenge | undefined {
  if (response.status !== 401 && response.status !== 403) return undefined;
  const { resourceMetadataUrl, scope, error } = extractWWWAuthenticateParams(response);
  const needsMoreScope = response.status === 403;
  if (needsMoreScope && error !== 'insufficient_scope') return undefined;
  return { serverUrl, resourceMetadataUrl, scope, needsMoreScope };
}

/** A `fetch` that sends the token, and sends a refused request again with a new one. `forAuth` reaches other hosts. */
export function withToken(next: FetchLike, signIn: SignIn, serverUrl: URL, forAuth: FetchLike): FetchLike {
  const { provider } = signIn.settings;
  const send = provider.dpop ? withDpopFromProvider(provider)(next) : next;
  return async (address, init) => {
    const renewedFor = new Set<number>();
    for (let sends = 1; ; sends++) {
      const token = await signIn.token();
      const headers = new Headers(init?.headers);
      if (token) headers.set('authorization', `Bearer ${token}`);
      const response = await send(address, { ...init, headers });
      // Nobody is asked to sign in only to end a session.
      const challenge = init?.method === 'DELETE' ? undefined : challengeOf(response, serverUrl);
      if (!challenge) return response;
      if (renewedFor.has(response.status) || sends === MAX_SENDS) {
        signIn.didNotHelp();
        return response;
      }
      await response.body?.cancel();
      if (token !== (await signIn.token())) continue;
      if (!signIn.renewal) renewedFor.add(response.status);
      await unlessAborted(signIn.renew(challenge, forAuth), init?.signal);
    }
  };
}
