import picomatch from 'picomatch';
import type { DescribeOptions } from '../../api/options/options.js';
import { createToolConfigs, type ToolConfigs } from './tool-configs.js';

const isException = (glob: string): boolean => /^!(?!\()/.test(glob);

/** Names each glob that matches a text. `!glob` makes an exception to the others, and by itself to everything. */
export function globMatcher(globs: string[]): (text: string) => string[] {
  const exceptions = globs.filter(isException);
  const wanted = globs.filter((glob) => !isException(glob));
  const isExcepted = picomatch(
    exceptions.map((glob) => glob.slice(1)),
    { dot: true },
  );
  const tests = (wanted.length > 0 ? wanted : exceptions).map((glob) => ({
    glob,
    matches: picomatch(glob, { dot: true }),
  }));
  return (text) => (isExcepted(text) ? [] : tests.filter(({ matches }) => matches(text)).map(({ glob }) => glob));
}

/** The `include`, `exclude` and `tools` options. All take `Class.method`. */
export interface Filters {
  tools: ToolConfigs;
  includes(label: string): boolean;
  /** Whether a glob of `include` matches it and spells its method's name out, as `*.list` does and `Users.*` does not. */
  names(label: string): boolean;
  /** The glob that excludes it. */
  excludes(label: string): string | undefined;
  /** The globs that have matched nothing so far. */
  unmatched(): { option: 'include' | 'exclude'; glob: string }[];
}

export function createFilters(options: Pick<DescribeOptions, 'include' | 'exclude' | 'tools'>): Filters {
  const matchers = { include: globMatcher(options.include ?? []), exclude: globMatcher(options.exclude ?? []) };
  const idle = { include: new Set(options.include), exclude: new Set(options.exclude) };
  const firstMatch = (option: 'include' | 'exclude', label: string): string | undefined => {
    const globs = matchers[option](label);
    for (const glob of idle[option]) {
      if (isException(glob) ? picomatch.isMatch(label, glob.slice(1)) : globs.includes(glob)) idle[option].delete(glob);
    }
    return globs[0];
  };
  return {
    tools: createToolConfigs(options.tools),
    includes: (label) => !options.include || firstMatch('include', label) !== undefined,
    names: (label) =>
      matchers
        .include(label)
        .some((glob) => !isException(glob) && glob.split(/[^\w$]+/).includes(label.split('.')[1]!)),
    excludes: (label) => firstMatch('exclude', label),
    unmatched: () =>
      (['include', 'exclude'] as const).flatMap((option) => [...idle[option]].map((glob) => ({ option, glob }))),
  };
}
