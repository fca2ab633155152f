import { createRemoteJWKSet, errors, type JWTVerifyGetKey } from 'jose';
import type { AuthOptions } from '../../api/options/options.js';
import { isRecord } from '../../api/json.js';
import { IssuerUnavailable } from './token-errors.js';

const FETCH_TIMEOUT_MS = 5000;
/** The least time between two requests to the issuer, so that made-up key ids cannot flood it. */
const PAUSE_MS = 1000;
const REFRESH_MS = 10 * 60_000;
/** How long known keys outlast an issuer that does not answer. */
const MAX_AGE_MS = 60 * 60_000;

type KeySet = ReturnType<typeof createRemoteJWKSet>;

/** RFC 8414's place, then the two that OpenID Connect uses. */
function metadataUrls(issuer: string): Set<string> {
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, '');
  return new Set([
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}/.well-known/openid-configuration${path}`,
    `${origin}${path}/.well-known/openid-configuration`,
  ]);
}

async function discoverKeysUrl(issuer: string): Promise<string> {
  const signal = AbortSignal.timeout(FETCH_TIMEOUT_MS);
  const tried: string[] = [];
  for (const url of metadataUrls(issuer)) {
    const response = await fetch(url, { signal, redirect: 'manual', headers: { accept: 'application/json' } });
    const metadata: unknown = await response.json().catch(() => undefined);
    if (!response.ok || !isRecord(metadata)) tried.push(`${url} gave no metadata (status ${response.status})`);
    else if (metadata.issuer !== issuer) tried.push(`${url} is for the issuer ${JSON.stringify(metadata.issuer)}`);
    else if (typeof metadata.jwks_uri !== 'string') tried.push(`${url} has no jwks_uri`);
    else if (/^https:/i.test(issuer) && !/^https:/i.test(metadata.jwks_uri))
      tried.push(`${url} has a jwks_uri without https`);
    else return metadata.jwks_uri;
  }
  throw new Error(`${tried.join('; ')}. Correct auth.issuer, or set auth.jwksUrl.`);
}

/** The issuer's keys, for `jwtVerify`. Throws `IssuerUnavailable` where it cannot tell whether a key is good. */
export function createIssuerKeys({ issuer, jwksUrl }: AuthOptions): JWTVerifyGetKey {
  let keys: KeySet | undefined;
  let loadedAt = -Infinity;
  let attempt: Promise<void> | undefined;
  let attemptEndedAt = -Infinity;

  async function load(): Promise<void> {
    try {
      // jose would reload by itself, but without a pause after a failure, and dropping the keys that it has.
      const fresh = createRemoteJWKSet(new URL(jwksUrl ?? (await discoverKeysUrl(issuer))), {
        timeoutDuration: FETCH_TIMEOUT_MS,
        cooldownDuration: Infinity,
        cacheMaxAge: Infinity,
      });
      await fresh.reload();
      keys = fresh;
      loadedAt = Date.now();
    } catch (cause) {
      throw new IssuerUnavailable(`The keys of ${issuer} could not be fetched.`, { cause });
    } finally {
      attempt = undefined;
      attemptEndedAt = Date.now();
    }
  }

  /** Waits out the pause rather than refusing, so that a token signed with a new key passes the first time. */
  function reload(): Promise<void> {
    const pause = Math.min(attemptEndedAt + PAUSE_MS - Date.now(), PAUSE_MS);
    return (attempt ??= new Promise((resolve) => setTimeout(resolve, Math.max(pause, 0))).then(load));
  }

  return async (header, token) => {
    const age = Date.now() - loadedAt;
    if (age > MAX_AGE_MS) {
      await reload();
      return keys!(header, token);
    }
    // The keys at hand serve meanwhile. If this keeps failing, the error surfaces once they are too old.
    if (age > REFRESH_MS) reload().catch(() => {});
    try {
      return await keys!(header, token);
    } catch (error) {
      if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
      await reload();
      return keys!(header, token);
    }
  };
}
