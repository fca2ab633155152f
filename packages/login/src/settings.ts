import { randomBytes } from 'node:crypto';
import { didYouMean, isRecord, ProjectError } from '@class2mcp/core/internal';
import type { LoginOptions } from './options.js';

/** The options, checked and completed. */
export interface Settings extends Pick<LoginOptions<string, unknown>, 'check' | 'signIn' | 'refresh'> {
  url: URL;
  /** `url` with no slash at its end. It is also the resource. */
  issuer: string;
  /** The path of the issuer, which is empty for a bare origin. */
  path: string;
  secret: string;
  secretIsRandom: boolean;
  fields: readonly string[];
}

const KEYS = ['url', 'secret', 'fields', 'check', 'signIn', 'refresh'];
const MIN_SECRET_LENGTH = 32;

export function invalidLogin(key: string, message: string, fix: string): ProjectError {
  return new ProjectError({ code: 'invalid-login', subject: `login({ ${key} })`, message, fix });
}

export const isLoopback = (hostname: string): boolean => /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);

function publicUrl(text: unknown): URL {
  const url = URL.parse(String(text));
  const safe = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
  if (safe && url.href === url.origin + url.pathname && url.port !== '0') return url;
  throw invalidLogin(
    'url',
    'It must be an https URL, or an http one on loopback, with no query, fragment or credentials.',
    'Give the address at which clients reach the endpoint, like "https://api.example.com/mcp".',
  );
}

function areFields(fields: unknown): boolean {
  if (!Array.isArray(fields) || fields.length === 0 || new Set(fields).size < fields.length) return false;
  return fields.every((field) => typeof field === 'string' && /^\p{L}[\p{L}\d_.[\]-]*$/u.test(field));
}

/** Throws `ProjectError` for the first option that is wrong, and quotes no value. */
export function settingsOf(options: LoginOptions<string, unknown>): Settings {
  if (!isRecord(options)) throw invalidLogin('url, signIn', 'It was given no options.', 'Give at least these two.');
  const unknown = Object.keys(options).find((key) => !KEYS.includes(key));
  if (unknown) {
    const fix = `${didYouMean(unknown, KEYS)}The options are ${KEYS.join(', ')}.`;
    throw invalidLogin(unknown, 'There is no such option.', fix);
  }
  const { secret, fields = ['email', 'password'], check, signIn, refresh } = options;
  const url = publicUrl(options.url);
  if (secret !== undefined && !(typeof secret === 'string' && secret.length >= MIN_SECRET_LENGTH)) {
    const message = `It must be text of ${MIN_SECRET_LENGTH} characters or more.`;
    throw invalidLogin('secret', message, 'Make one with `openssl rand -base64 32`.');
  }
  if (!areFields(fields)) {
    const message = 'It must list one or more different names, each starting with a letter.';
    throw invalidLogin('fields', message, "Write it like ['username', 'password'].");
  }
  if (check !== undefined && !(typeof check === 'string' && /^\/[!-~]*$/.test(check))) {
    throw invalidLogin('check', 'It must be the path of a guarded GET route.', 'Write it like "/me".');
  }
  for (const key of refresh === undefined ? (['signIn'] as const) : (['signIn', 'refresh'] as const)) {
    if (typeof options[key] === 'function') continue;
    throw invalidLogin(key, 'It must be a function.', "Have it return the application's credential as `{ headers }`.");
  }
  const path = url.pathname.replace(/\/+$/, '');
  return {
    url,
    issuer: url.origin + path,
    path,
    secret: secret ?? randomBytes(32).toString('base64'),
    secretIsRandom: secret === undefined,
    fields,
    check,
    signIn,
    refresh,
  };
}
