// Keeps passwords and credentials out of the log and out of results.
import { unescape } from 'node:querystring';
import { messageOf } from '@class2mcp/core/internal';
import { cookiesOf } from './cookies.js';

const MASK = '[redacted]';
/** A shorter value could be an ordinary word of a result. */
const MIN_LENGTH = 16;
const SECRET_NAME = /auth|key|token|secret|sess|sid\b|jwt/i;

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return value ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** A route may give a session's id alone, and as a cookie parser has decoded it. */
function cookieSecrets([name, value]: [string, string]): string[] {
  return [`${name}=${value}`, ...(SECRET_NAME.test(name) ? [value, unescape(value)] : [])];
}

/** What is secret in a credential's headers. Others, such as a tenant's id, may rightly be in a result. */
export function secretsOf(headers: Record<string, string>): string[] {
  const secrets = Object.entries(headers).flatMap(([name, value]) => {
    if (name === 'cookie') return [...cookiesOf(value)].flatMap(cookieSecrets);
    return SECRET_NAME.test(name) ? value.slice(value.lastIndexOf(' ') + 1) : [];
  });
  return secrets.filter((secret) => secret.length >= MIN_LENGTH);
}

/** For a route that echoes its request, or answers with the token that it was shown. */
export function maskedBody(body: Buffer, secrets: readonly string[]): Buffer {
  const found = secrets.filter((secret) => body.includes(secret, 0, 'latin1'));
  if (found.length === 0) return body;
  return Buffer.from(
    found.reduce((text, secret) => text.replaceAll(secret, MASK), body.toString('latin1')),
    'latin1',
  );
}

/** An error that is fit for the log, from one of the user's code that may quote any text in `given`. */
export function maskedError(step: string, error: unknown, given: unknown): Error {
  const forms = textsIn(given).flatMap((text) => [
    text,
    JSON.stringify(text).slice(1, -1),
    String(new URLSearchParams({ '': text })).slice(1),
    encodeURIComponent(Buffer.from(text).toString()),
  ]);
  const longestFirst = forms.toSorted((a, b) => b.length - a.length);
  const message = longestFirst.reduce((text, form) => text.replaceAll(form, '\0'), messageOf(error));
  return new Error(`${step} failed: ${message.replaceAll('\0', MASK)}`);
}
