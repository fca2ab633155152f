// Issuers differ in where a JWT says whom it is for, and what it allows.
import { isRecord } from '../../api/json.js';
import type { AuthOptions } from '../../api/options/options.js';

type Claims = Record<string, unknown>;

/** RFC 9068 says `scope`. Entra ID and Okta say `scp`. */
const SCOPE_CLAIMS = ['scope', 'scp'];

const textsOf = (claim: unknown): string[] => [claim].flat().filter((each) => typeof each === 'string');

/** The scheme and host of a URL have no case. Its path has, and so has an audience that is no URL. */
const comparable = (audience: string): string =>
  audience.replace(/^[a-z][a-z\d+.-]*:\/\/[^/?#]*/i, (start) => start.toLowerCase());

export function createAudienceCheck({ resource, audience = [] }: AuthOptions): (claims: Claims) => boolean {
  const stated = [audience].flat();
  // A client sends the resource as a parsed URL, which gives a bare origin a slash.
  const ours = new Set([resource, new URL(resource).href, ...stated].map(comparable));
  return ({ aud, token_use: use, client_id: clientId }) => {
    // Cognito's ID token has the app client in `aud`. Its access token has no `aud`, and names the app client instead.
    if (use === 'id') return false;
    if (aud === undefined) return use === 'access' && stated.includes(clientId as string);
    return textsOf(aud).some((each) => ours.has(comparable(each)));
  };
}

/** A claim's own name may hold dots, as "https://example.com/roles" does, so the longest name that is there wins. */
function claimAt(claims: unknown, path: string): unknown {
  if (!isRecord(claims)) return undefined;
  if (Object.hasOwn(claims, path)) return claims[path];
  for (let dot = path.lastIndexOf('.'); dot > 0; dot = path.lastIndexOf('.', dot - 1)) {
    const name = path.slice(0, dot);
    if (Object.hasOwn(claims, name)) return claimAt(claims[name], path.slice(dot + 1));
  }
  return undefined;
}

/** Each claim is a list, or text with spaces between the scopes. */
export function scopesOf(claims: Claims, paths: readonly string[] = SCOPE_CLAIMS): string[] {
  const scopes = new Set<string>();
  for (const path of paths) {
    const claim = claimAt(claims, path);
    if (claim === undefined) continue;
    for (const scope of typeof claim === 'string' ? claim.split(' ') : textsOf(claim)) if (scope) scopes.add(scope);
  }
  return [...scopes];
}
