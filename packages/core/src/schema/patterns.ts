// Runs patterns on a caller's text. The time limit starts a thread, so it is only set where the worst case is long.
import { CHECK_LIMIT_MS, OutOfTime, patternDegree, withinTimeLimit } from './pattern-time.js';

export interface Pattern {
  test(text: string): boolean;
}

/** The steps that the patterns of one call may take, at worst, without a time limit. About a millisecond. */
const FREE_STEPS = 1e6;

/** Thrown to start a check again, under the time limit. */
const NEEDS_LIMIT = Symbol('needs a time limit');

/** What each run under the time limit may take for nothing, so that a long list of quick values does not use it up. */
const FREE_MS = 0.05;

/** What the patterns of one call may still take. A limit for each value alone would let a list multiply it. */
export class PatternBudget {
  steps = FREE_STEPS;
  #ms = CHECK_LIMIT_MS;

  /** Throws what `isOutOfTime` knows. */
  timed<T>(work: () => T, mostMs = CHECK_LIMIT_MS): T {
    const limit = Math.floor(Math.min(this.#ms, mostMs));
    if (limit < 1) throw new OutOfTime();
    // Work that is stopped gives nothing back.
    this.#ms -= limit;
    return withinTimeLimit(() => {
      const start = performance.now();
      const result = work();
      this.#ms += limit + FREE_MS - (performance.now() - start);
      return result;
    }, limit);
  }
}

/** The budget of the running check, or `timed` once that is under the time limit. */
let running: PatternBudget | 'timed' | undefined;

/**
 * Runs a check so that all its patterns together have one time limit. It may be run twice, so it must change nothing.
 * Throws what `isOutOfTime` knows.
 */
export function limitPatterns<T>(check: () => T, budget?: PatternBudget): T {
  if (running) return check();
  const own = (running = budget ?? new PatternBudget());
  try {
    return check();
  } catch (thrown) {
    if (thrown !== NEEDS_LIMIT) throw thrown;
    running = 'timed';
    return own.timed(check);
  } finally {
    running = undefined;
  }
}

/** A test of text that takes at worst `length ** degree` steps, under the time limit of the check that runs it. */
export function limited(test: (text: string) => boolean, degree: number): Pattern['test'] {
  if (degree <= 1) return test;
  const run = (text: string): boolean => {
    if (!running) return limitPatterns(() => run(text));
    if (running !== 'timed' && (running.steps -= (text.length + 2) ** degree) < 0) throw NEEDS_LIMIT;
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
