// Runs patterns on a caller's text. The time limit starts a thread, so it is only set where the worst case is long.
import { patternDegree, withinTimeLimit } from './pattern-time.js';

export interface Pattern {
  test(text: string): boolean;
}

/** The steps that the patterns of one check may take, at worst, without a time limit. About a millisecond. */
const FREE_STEPS = 1e6;

/** Thrown to start a check again, under the time limit. */
const NEEDS_LIMIT = Symbol('needs a time limit');

/** What the running check has left: `Infinity` under the time limit, and nothing outside a check. */
let stepsLeft: number | undefined;

/**
 * Runs a check so that all its patterns together have one time limit. It may be run twice, so it must change nothing.
 * Throws what `isOutOfTime` knows.
 */
export function limitPatterns<T>(check: () => T): T {
  if (stepsLeft !== undefined) return check();
  stepsLeft = FREE_STEPS;
  try {
    return check();
  } catch (thrown) {
    if (thrown !== NEEDS_LIMIT) throw thrown;
    stepsLeft = Infinity;
    return withinTimeLimit(check);
  } finally {
    stepsLeft = undefined;
  }
}

/** A test of text that takes at worst `length ** degree` steps, under the time limit of the check that runs it. */
export function limited(test: (text: string) => boolean, degree: number): Pattern['test'] {
  if (degree <= 1) return test;
  const run = (text: string): boolean => {
    if (stepsLeft === undefined) return limitPatterns(() => run(text));
    if (stepsLeft !== Infinity && (stepsLeft -= (text.length + 2) ** degree) < 0) throw NEEDS_LIMIT;
    return test(text);
  };
  return run;
}

export function limitedPattern(pattern: RegExp): Pattern {
  // With these flags, each test would go on from where the last one ended.
  const stateless = new RegExp(pattern.source, pattern.flags.replaceAll(/[gy]/g, ''));
  const degree = patternDegree(pattern.source) + (pattern.multiline ? 1 : 0);
  return { test: limited((text) => stateless.test(text), degree) };
}

/** JSON Schema's patterns are Unicode ones, but people write escapes that only the older syntax allows. */
export function compilePattern(pattern: string): Pattern {
  try {
    return limitedPattern(new RegExp(pattern, 'u'));
  } catch {
    return limitedPattern(new RegExp(pattern));
  }
}
