// How long a regular expression may run, and how to stop one.
import { type Context, createContext, Script } from 'node:vm';

export const CHECK_LIMIT_MS = 1000;

export class OutOfTime extends Error {}

export const isOutOfTime = (error: unknown): boolean =>
  error instanceof OutOfTime || (error as { code?: string } | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';

/** A pattern with each escape and character class as one letter, and each group opened alike. */
const skeletonOf = (pattern: string): string =>
  pattern.replaceAll(/\\.|\[(?:\\.|[^\]\\])*\]/gs, 'x').replaceAll('(?', '(');

const count = (text: string, part: RegExp): number => text.match(part)?.length ?? 0;

const REPEAT = /[*+]|,\d*\}/g;

/** Whether a pattern could take long over a short text. Errs on the side of yes. */
export function mayBacktrack(pattern: string): boolean {
  const bare = skeletonOf(pattern);
  return /\)[*+{]/.test(bare) || count(bare, REPEAT) > 2 || count(bare, /[(?]/g) > 20 || count(bare, /\|/g) > 30;
}

/** A pattern takes at worst about `length ** degree` steps over a text. `Infinity` where there is no such bound. */
export function patternDegree(pattern: string): number {
  const bare = skeletonOf(pattern);
  const refersBack = /\\[1-9k]/.test(pattern);
  if (refersBack || /\)[*+{]/.test(bare) || count(bare, /[(?]/g) > 12 || count(bare, /\|/g) > 30) return Infinity;
  // One that is not anchored starts again at each character.
  return count(bare, REPEAT) + (bare.startsWith('^') && !bare.includes('|') ? 0 : 1);
}

let watched: { script: Script; context: Context } | undefined;

/** Only `vm` can interrupt a regular expression. Its script is this fixed text, and holds nothing of a schema. */
export function withinTimeLimit<T>(work: () => T, timeout = CHECK_LIMIT_MS): T {
  watched ??= { script: new Script('work()'), context: createContext({}) };
  watched.context.work = work;
  try {
    return watched.script.runInContext(watched.context, { timeout }) as T;
  } finally {
    watched.context.work = undefined;
  }
}
