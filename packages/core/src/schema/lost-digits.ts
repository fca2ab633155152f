import type { Issue, Path } from './issues.js';
import { replaceRounded } from './json-text.js';

/** From here up, JSON writers use an exponent: the number is a measure, and no id. */
const LARGEST_WRITTEN_OUT = 1e21;

/** A number such as `1e18` was all but surely meant as it stands. */
const MOST_ROUND_DIGITS = 10;

const mayHaveLostDigits = (value: number): boolean =>
  Math.abs(value) > Number.MAX_SAFE_INTEGER &&
  Math.abs(value) < LARGEST_WRITTEN_OUT &&
  Number(value.toPrecision(MOST_ROUND_DIGITS)) !== value;

function pathToLoss(json: unknown): Path | undefined {
  if (typeof json === 'number') return mayHaveLostDigits(json) ? [] : undefined;
  if (typeof json !== 'object' || json === null) return undefined;
  if (Array.isArray(json)) {
    for (let index = 0; index < json.length; index++) {
      const path = pathToLoss(json[index]);
      if (path) return [index, ...path];
    }
    return undefined;
  }
  for (const key in json) {
    const path = pathToLoss((json as Record<string, unknown>)[key]);
    if (path) return [key, ...path];
  }
  return undefined;
}

/** The first whole number that parsing may have rounded, as it does 9007199254740993. It could name another record. */
export function findLostDigits(json: unknown): Issue | undefined {
  const path = pathToLoss(json);
  const message = `is a whole number beyond ${Number.MAX_SAFE_INTEGER}, so its last digits were lost on the way`;
  return path && { path, message };
}

/**
 * Once parsed, 1000000000000000000001 cannot be told from 1e21. So in the JSON of a call's arguments, each whole number
 * that would be rounded becomes 2^53, which `findLostDigits` finds.
 */
export const markLostDigits = (text: string): string =>
  replaceRounded(text, (digits) => String(Math.sign(Number(digits)) * 2 ** 53));
