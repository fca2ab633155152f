import { auth, computeScopeUnion, type FetchLike, isStrictScopeSuperset } from '@modelcontextprotocol/client';
import type { Secrets } from '../config/secrets.js';
import type { OAuthSettings } from '../config/server-config.js';
import { describeFailure, SignInFailed } from '../transports/failures.js';
import { unlessAborted } from '../transports/unless-aborted.js';
import { hideTokens, watchedProvider } from './watched-provider.js';

/** How long a person has to sign in. */
const PERSON_MS = 600_000;
/** For each request to the authorisation server. */
const REQUEST_MS = 30_000;

/** What a server's 401 or 403 asks for. */
export interface Challenge {
  serverUrl: URL;
  resourceMetadataUrl?: URL;
  scope?: string;
  /** The token is good, but lacks `scope`. */
  needsMoreScope: boolean;
}

/**
 * Gets and renews one server's token. It outlives the connections to that server, since a person may take longer than
 * an attempt does. Requests that are refused together share one renewal: a second would spend the same refresh token,
 * or replace the code verifier of the page that the person has open.
 */
export class SignIn {
  /** The renewal under way. */
  renewal: Promise<void> | undefined;
  waitsForPerson = false;
  #scope: string | undefined;
  #stop: AbortController | undefined;
  #lastFailure: { why: string; at: number } | undefined;

  /** After a failure, the person is left alone for `pauseMs`, or each reconnection would open another page. */
  constructor(
    readonly settings: OAuthSettings,
    private readonly secrets: Secrets,
    private readonly pauseMs: number,
    private readonly onRenewed: () => void,
  ) {}

  async token(): Promise<string | undefined> {
    try {
      const tokens = await this.settings.provider.tokens();
      hideTokens(this.secrets, tokens);
      return tokens?.access_token;
    } catch (error) {
      throw new SignInFailed(describeFailure(error));
    }
  }

  /** Rejects with `SignInFailed`. */
  renew(challenge: Challenge, fetchFn: FetchLike): Promise<void> {
    return (this.renewal ??= this.#run(challenge, fetchFn).finally(() => (this.renewal = undefined)));
  }

  /** The server refused a token that had just been issued. */
  didNotHelp(): void {
    this.#lastFailure = { why: 'the server refused the token of the last sign-in', at: Date.now() };
  }

  stop(): void {
    this.#stop?.abort(new Error('the connection was closed'));
  }

  async #run(challenge: Challenge, fetchFn: FetchLike): Promise<void> {
    const stop = (this.#stop = new AbortController());
    const timer = setTimeout(() => stop.abort(new Error(`nobody signed in within ${PERSON_MS} ms`)), PERSON_MS);
    const limited: FetchLike = (address, init) =>
      fetchFn(address, { ...init, signal: AbortSignal.any([stop.signal, AbortSignal.timeout(REQUEST_MS)]) });
    try {
      await unlessAborted(this.#authorise(challenge, limited, stop.signal), stop.signal);
      this.onRenewed();
    } catch (error) {
      const why = this.secrets.scrub(describeFailure(error));
      if (this.waitsForPerson) this.#lastFailure = { why, at: Date.now() };
      throw new SignInFailed(why);
    } finally {
      clearTimeout(timer);
      this.waitsForPerson = false;
    }
  }

  async #authorise(challenge: Challenge, fetchFn: FetchLike, signal: AbortSignal): Promise<void> {
    const { serverUrl, resourceMetadataUrl, needsMoreScope } = challenge;
    let page: URL | undefined;
    const provider = watchedProvider(this.settings.provider, this.secrets, {
      beforePerson: () => {
        signal.throwIfAborted();
        if (this.#lastFailure && Date.now() - this.#lastFailure.at < this.pauseMs) {
          throw new Error(this.#lastFailure.why);
        }
        this.waitsForPerson = true;
      },
      redirected: (url) => void (page = url),
    });
    const granted = needsMoreScope ? (await provider.tokens())?.scope : undefined;
    const scope = computeScopeUnion(this.#scope, granted, challenge.scope);
    // A refresh token cannot give more than it was granted.
    const forceReauthorization = needsMoreScope && isStrictScopeSuperset(scope, granted);
    const options = { serverUrl, resourceMetadataUrl, scope, fetchFn };
    if ((await auth(provider, { ...options, forceReauthorization })) === 'REDIRECT') {
      await auth(provider, { ...options, ...(await this.#callback(page!, signal)) });
    }
    this.#scope = scope;
  }

  async #callback(page: URL, signal: AbortSignal): Promise<{ authorizationCode: string; iss?: string }> {
    const { authorize } = this.settings;
    if (!authorize) throw new Error('a person must sign in, and the config has no `authorize`');
    const callback = new URLSearchParams(await authorize(page, { signal }));
    const [state, code] = [page.searchParams.get('state'), callback.get('code')];
    if (state && callback.get('state') !== state) throw new Error('the callback has the state of another sign-in');
    // Anyone can write a callback, so only the standard word for an error is repeated.
    if (!code) throw new Error(/^\w{1,40}$/.exec(callback.get('error') ?? '')?.[0] ?? 'the callback has no code');
    this.secrets.hideForNow(code);
    return { authorizationCode: code, iss: callback.get('iss') ?? undefined };
  }
}
