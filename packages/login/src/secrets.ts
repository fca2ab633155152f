// Keeps passwords and credentials out of the log and out of results.
import { unescape } from 'node:querystring';
import { type ApplicationResponse, isRecord, messageOf } from '@class2mcp/core/internal';
import { cookieAfter, cookiesOf } from './cookies.js';
import { claimsOf } from './jwt.js';
import type { Credential } from './options.js';

const MASK = '[redacted]';
/** A shorter value could be an ordinary word of a result. */
const MIN_LENGTH = 16;
const SECRET_NAME = /auth|key|token|secret|sess|sid\b|jwt|refresh|passw|cookie/i;
const JWTS = /(?<![\w-])eyJ[\w-]+\.[\w-]+\.[\w-]*/g;
const TOKEN_PROPERTIES = /("(?:access|refresh|auth|session|bearer)?[_-]?token"\s*:\s*")([^"]+)/gi;

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return value ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** A route may give a value without its scheme, or as a cookie parser or a Basic guard has decoded it. */
function partsOf(value: string): string[] {
  const last = value.slice(value.lastIndexOf(' ') + 1);
  const password = /^Basic /i.test(value) ? [String(Buffer.from(last, 'base64')).replace(/^[^:]*:/, '')] : [];
  return [last, unescape(last), ...password];
}

/** Some header or cookie is the secret, so if no name suggests one, all are. */
function headerSecrets({ cookie, ...others }: Record<string, string>): string[] {
  const cookies = [...cookiesOf(cookie)];
  const all = [...Object.entries(others), ...cookies];
  const named = all.filter(([name]) => SECRET_NAME.test(name));
  const values = (named.length > 0 ? named : all).flatMap(([, value]) => partsOf(value));
  return [...cookies.map((pair) => pair.join('=')), ...values];
}

/** A text in it may be a `Cookie` header. */
function stateSecrets(state: unknown): string[] {
  if (!isRecord(state)) return textsIn(state).flatMap((text) => [text, ...headerSecrets({ cookie: text })]);
  return Object.entries(state).flatMap(([name, value]) =>
    isRecord(value) || SECRET_NAME.test(name) ? stateSecrets(value) : [],
  );
}

/** What is secret in a credential. Its other parts, such as a tenant's id, may rightly be in a result. */
export function secretsOf({ headers, state }: Credential): string[] {
  const secrets = [...headerSecrets(headers), ...stateSecrets(state)];
  return secrets.filter((secret) => secret.length >= MIN_LENGTH);
}

/** As it stands, and as JSON, a form or a URL would spell it. PHP writes a slash in JSON as `\/`. */
function formsOf(text: string): string[] {
  const json = JSON.stringify(text).slice(1, -1);
  const encoded = [String(new URLSearchParams({ '': text })).slice(1), encodeURIComponent(String(Buffer.from(text)))];
  return [...new Set([text, json, json.replaceAll('/', '\\/'), ...encoded])];
}

const longestFirst = (texts: string[]): string[] => texts.toSorted((a, b) => b.length - a.length);

/** Masks the tokens that the application has issued anew: they are not among `secrets`, but look like one of them. */
function withoutNewTokens(text: string, secrets: string[]): string {
  const kinds = secrets.map(claimsOf).filter(isRecord).map(Object.keys);
  const isOfKind = (claims: object | undefined): boolean =>
    claims !== undefined && kinds.some((names) => names.every((name) => name in claims));
  return text
    .replaceAll(JWTS, (jwt) => (isOfKind(claimsOf(jwt)) ? MASK : jwt))
    .replaceAll(TOKEN_PROPERTIES, (all, start: string, value: string) =>
      !claimsOf(value) && secrets.some(({ length }) => length === value.length) ? start + MASK : all,
    );
}

/** For a route that echoes its request, or answers with a credential, old or new. */
export function maskedResponse<Response extends ApplicationResponse>(
  response: Response,
  { subject, credential }: { subject: string; credential: Credential },
): Response {
  const { headers, body } = response;
  const next = { ...credential.headers, cookie: cookieAfter(credential.headers['cookie'], headers['set-cookie']) };
  // `state` may be no more than the account's id.
  const secrets = [credential, { headers: next }].flatMap(secretsOf).filter((secret) => secret !== subject);
  // A body is read as Latin-1, which leaves every other byte as it is.
  const known = longestFirst([...new Set(secrets)].flatMap(formsOf)).map((form) =>
    Buffer.from(form).toString('latin1'),
  );
  const mask = (text: string): string =>
    known.reduce((rest, secret) => rest.replaceAll(secret, MASK), withoutNewTokens(text, secrets));
  return {
    ...response,
    headers: headers.location ? { ...headers, location: mask(headers.location) } : headers,
    body: Buffer.from(mask(body.toString('latin1')), 'latin1'),
  };
}

/** An error that is fit for the log, from one of the user's code that may quote any text in `given`. */
export function maskedError(step: string, error: unknown, given: unknown): Error {
  const forms = longestFirst(textsIn(given).flatMap(formsOf));
  const message = forms.reduce((text, form) => text.replaceAll(form, '\0'), messageOf(error));
  return new Error(`${step} failed: ${message.replaceAll('\0', MASK)}`);
}
