// A long result would otherwise be turned into JSON three times: for its text copy, for its size and for the wire.
import { wellFormedJson } from './well-formed.js';

/** Below this, to remember a text costs more than to write it again. */
const LONG_TEXT = 8192;

const texts = new WeakMap<object, string>();

/** `JSON.stringify` for structured content that nothing else holds, and that travels with this text as its only block. */
export function jsonCopyOf(value: unknown): string {
  const text = wellFormedJson(JSON.stringify(value));
  if (text.length > LONG_TEXT && typeof value === 'object') texts.set(value!, text);
  return text;
}

export const knownJson = (value: unknown): string | undefined => texts.get(value as object);

/** For structured content that the user's code has held, and so may have changed. */
export const forgetJson = (value: unknown): void => void texts.delete(value as object);
