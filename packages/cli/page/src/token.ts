import { isObject } from './json.js';

const TOKEN_KEYS = [/^access_?token$/i, /^(?:(?:auth|bearer|jwt)_?)?token$|^jwt$/i];
const MAX_DEPTH = 3;

function entriesOf(value: unknown, depth = 1): [string, unknown][] {
  const entries = isObject(value) && depth <= MAX_DEPTH ? Object.entries(value) : [];
  return [...entries, ...entries.flatMap(([, child]) => entriesOf(child, depth + 1))];
}

/** The access token in what a login route answered: under one of the usual keys, or a JWT by itself. */
export function tokenIn(value: unknown): string | undefined {
  if (typeof value === 'string') return /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/.test(value) ? value : undefined;
  const texts = entriesOf(value).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  const [found] = TOKEN_KEYS.flatMap((pattern) => texts.filter(([key, text]) => pattern.test(key) && text));
  return found?.[1].replace(/^Bearer +/i, '');
}
