import picomatch from 'picomatch';
import type { DescribeOptions } from '../config/options.js';

/** Names each glob that matches a text. */
export function globMatcher(globs: string[]): (text: string) => string[] {
  const tests = globs.map((glob) => ({ glob, matches: picomatch(glob, { dot: true }) }));
  return (text) => tests.filter(({ matches }) => matches(text)).map(({ glob }) => glob);
}

/** The `include` and `exclude` options. Both take `Class.method`. */
export interface Filters {
  includes(label: string): boolean;
  /** The glob that excludes it. */
  excludes(label: string): string | undefined;
  /** The globs that have matched nothing so far. */
  unmatched(): { option: 'include' | 'exclude'; glob: string }[];
}

export function createFilters(options: Pick<DescribeOptions, 'include' | 'exclude'>): Filters {
  const tracked = (option: 'include' | 'exclude') => {
    const match = globMatcher(options[option] ?? []);
    const unmatched = new Set(options[option]);
    return {
      first: (label: string): string | undefined => match(label).filter((glob) => (unmatched.delete(glob), true))[0],
      unmatched: () => [...unmatched].map((glob) => ({ option, glob })),
    };
  };
  const [include, exclude] = [tracked('include'), tracked('exclude')];
  return {
    includes: (label) => !options.include || include.first(label) !== undefined,
    excludes: exclude.first,
    unmatched: () => [...include.unmatched(), ...exclude.unmatched()],
  };
}
