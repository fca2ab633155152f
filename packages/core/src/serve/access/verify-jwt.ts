import type { AuthInfo } from '@modelcontextprotocol/server';
import { errors, type JWTPayload, jwtVerify, type JWTVerifyOptions } from 'jose';
import type { AuthOptions } from '../../api/options/options.js';
import { createAudienceCheck, scopesOf } from './claims.js';
import { createIssuerKeys } from './issuer-keys.js';
import { IssuerUnavailable, TokenRefused } from './token-errors.js';

const CLOCK_TOLERANCE_S = 5;
const REMEMBER_MS = 30_000;
const MAX_REMEMBERED = 1000;

const CLAIM_REFUSALS: Record<string, string> = {
  iss: 'The token is from another issuer.',
  nbf: 'The token is not valid yet.',
  exp: 'The token has no expiry.',
};

function refusalOf(error: unknown): Error {
  if (error instanceof IssuerUnavailable) return error;
  if (error instanceof errors.JWTExpired) return new TokenRefused('The token has expired.');
  const byClaim = error instanceof errors.JWTClaimValidationFailed ? CLAIM_REFUSALS[error.claim] : undefined;
  return new TokenRefused(byClaim ?? 'The token is not valid.');
}

function authInfoOf(token: string, claims: JWTPayload, { resource, scopeClaims }: AuthOptions): AuthInfo {
  const clientId = claims.client_id ?? claims.azp ?? claims.cid ?? claims.appid;
  return {
    token,
    clientId: typeof clientId === 'string' ? clientId : '',
    scopes: scopesOf(claims, scopeClaims),
    expiresAt: claims.exp,
    resource: new URL(resource),
    extra: claims,
  };
}

/** Throws `TokenRefused` or `IssuerUnavailable`. A key set holds only public keys, so HMAC and `none` never pass. */
export function createJwtVerifier(auth: AuthOptions): (token: string) => Promise<AuthInfo> {
  const keys = createIssuerKeys(auth);
  const isForUs = createAudienceCheck(auth);
  const checks: JWTVerifyOptions = {
    issuer: auth.issuer,
    requiredClaims: ['exp'],
    clockTolerance: CLOCK_TOLERANCE_S,
  };
  // A signature costs more than the rest of a call. The claims are kept as text, so that no two calls share an object.
  const remembered = new Map<string, { claims: string; until: number }>();

  async function verifiedClaims(token: string): Promise<JWTPayload> {
    try {
      return (await jwtVerify(token, keys, checks)).payload;
    } catch (error) {
      if (!(error instanceof errors.JWKSMultipleMatchingKeys)) throw error;
      for await (const key of error) {
        try {
          return (await jwtVerify(token, key, checks)).payload;
        } catch (failure) {
          if (!(failure instanceof errors.JWSSignatureVerificationFailed)) throw failure;
        }
      }
      throw error;
    }
  }

  return async (token) => {
    const known = remembered.get(token);
    if (known && known.until > Date.now()) return authInfoOf(token, JSON.parse(known.claims), auth);
    const claims = await verifiedClaims(token).catch((error: unknown) => Promise.reject(refusalOf(error)));
    if (!isForUs(claims)) throw new TokenRefused('The token is for another resource.');
    // The tolerance is for an issuer whose clock is ahead. It does not prolong a token.
    const expires = claims.exp! * 1000;
    if (expires <= Date.now()) throw new TokenRefused('The token has expired.');
    // Such a token is good only with a proof of its key, which is not checked here.
    if (claims.cnf !== undefined) throw new TokenRefused('The token is bound to a key, and is no bearer token.');
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(token, { claims: JSON.stringify(claims), until: Math.min(expires, Date.now() + REMEMBER_MS) });
    return authInfoOf(token, claims, auth);
  };
}
