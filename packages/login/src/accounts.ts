// Runs the user's `signIn`, `refresh` and `check`, and holds their answers to the contract.
import { validateHeaderName, validateHeaderValue } from 'node:http';
import { isRecord, logFailure } from '@class2mcp/core/internal';
import { lowerCased, type WithApplication } from './application.js';
import { cookieAfter } from './cookies.js';
import { claimsOf } from './jwt.js';
import type { Credential } from './options.js';
import { maskedError, secretsOf } from './secrets.js';
import type { Settings } from './settings.js';

type Address = string | undefined;

/** Each gives nothing when the application refuses, and rejects, with no secret in the error, when it cannot tell. */
export interface Accounts {
  signIn(fields: Record<string, string>, address: Address): Promise<[subject: string, Credential] | undefined>;
  refresh(credential: Credential, address: Address): Promise<Credential | undefined>;
  /** The headers of a credential that is alive, with any cookie that the check has rolled. */
  check(this: void, headers: Record<string, string>, address: Address): Promise<Record<string, string> | undefined>;
}

/** Seconds stay below this for thousands of years, and milliseconds are far above it. */
const MAX_SECONDS = 1e11;
/** A kept expiry that is nearer than this is the one that the refresh was for. */
const STALE_EXPIRY_S = 60;

function jwtExpiry(authorization = ''): number | undefined {
  const exp = claimsOf(authorization.replace(/^Bearer +/i, ''))?.['exp'];
  return typeof exp === 'number' ? exp : undefined;
}

/** As in `Bearer ${body.token}`, when the application answers a wrong password with 200 and no token. */
function hasGap(step: string, headers: Record<string, unknown>): boolean {
  const gap = Object.keys(headers).find((name) => /^$|(?:^|[ =])(?:undefined|null)$/.test(String(headers[name])));
  if (gap) logFailure({ event: 'credential-empty', message: `${step} gave no value for the header "${gap}".` });
  return gap !== undefined;
}

/** Nothing if it lacks a value. Throws if it is of the wrong shape. */
function credentialOf(step: string, given: Partial<Credential>, kept?: Credential): Credential | undefined {
  const { headers = kept?.headers, state = kept?.state, scopes = kept?.scopes, expiresAt } = given;
  if (!isRecord(headers)) throw new Error('It must return `headers`, as an object.');
  if (hasGap(step, headers)) return undefined;
  const texts = lowerCased(Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, `${value}`])));
  for (const [name, value] of Object.entries(texts)) {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  }
  if (scopes !== undefined && !(Array.isArray(scopes) && scopes.every((scope) => typeof scope === 'string'))) {
    throw new Error('`scopes` must be a list of texts.');
  }
  if (expiresAt !== undefined && !(typeof expiresAt === 'number' && expiresAt < MAX_SECONDS)) {
    throw new Error('`expiresAt` must be a number of seconds since 1970.');
  }
  const keptExpiry =
    kept?.expiresAt && kept.expiresAt > Date.now() / 1000 + STALE_EXPIRY_S ? kept.expiresAt : undefined;
  return { headers: texts, state, scopes, expiresAt: expiresAt ?? jwtExpiry(texts['authorization']) ?? keptExpiry };
}

export function createAccounts(settings: Settings, withApplication: WithApplication): Accounts {
  const check: Accounts['check'] = async (headers, address) => {
    const response = await withApplication(address, (app) => app.get(settings.check!, headers));
    if (!response || response.status >= 300) return undefined;
    const set = response.headers['set-cookie'] as string[] | undefined;
    return set && headers['cookie'] ? { ...headers, cookie: cookieAfter(headers['cookie'], set) } : headers;
  };

  const signIn: Accounts['signIn'] = async (fields, address) => {
    const given = await withApplication(address, (app) => settings.signIn({ ...fields }, app));
    const credential = given && credentialOf('signIn', given);
    if (!credential) return undefined;
    const { subject } = given;
    if (!(typeof subject === 'number' || (typeof subject === 'string' && subject))) {
      throw new Error('It must return `subject`, the id of the account.');
    }
    const { cookie, authorization = '' } = credential.headers;
    // Either can be had with a wrong password, so without a check anybody could sign in as anybody.
    if (!settings.check && (/^Basic /i.test(authorization) || (cookie && !authorization))) {
      throw new Error('A cookie or Basic credential needs the option `check`, a guarded GET route such as "/me".');
    }
    const headers = settings.check ? await check(credential.headers, address) : credential.headers;
    return headers && [String(subject), { ...credential, headers }];
  };

  return {
    check,
    signIn: (fields, address) =>
      signIn(fields, address).catch((error: unknown) => Promise.reject(maskedError('signIn', error, fields))),
    async refresh(old, address) {
      try {
        const given = await withApplication(address, (app) => settings.refresh?.(structuredClone(old.state), app));
        return given ? credentialOf('refresh', given, old) : undefined;
      } catch (error) {
        throw maskedError('refresh', error, [old.state, secretsOf(old)]);
      }
    },
  };
}
