import picomatch from 'picomatch';
import type { ToolConfig } from '../../api/decorators/options.js';
import { didYouMean } from '../../api/errors/nearest.js';
import type { Problem } from '../../api/errors/problem.js';

/** All that the `tools` option says of one method. */
export interface Configured {
  options: ToolConfig;
  /** A plain key names the method, where a glob would only match it. */
  named: boolean;
  /** The key whose `exposed` holds. */
  exposedBy?: { key: string; isGlob: boolean };
  /** The keys of `args` that only globs give, which a method need not have. */
  looseArgs: ReadonlySet<string>;
}

/** The `tools` option. */
export interface ToolConfigs {
  /** `label` is `Class.method`, and `inherited` the same for each base class that it comes from, nearest first. */
  of(label: string, inherited?: string[]): Configured | undefined;
  /** The keys that have matched none of the methods that were asked about. */
  unmatched(): { problems: Problem[]; warnings: Problem[] };
}

const argumentOf = (said: NonNullable<ToolConfig['args']>[string] = {}): Exclude<typeof said, string> =>
  typeof said === 'string' ? { description: said } : said;

const defined = <T extends object>(value: T): T =>
  Object.fromEntries(Object.entries(value).filter(([, each]) => each !== undefined)) as T;

/** Field by field, with `later` winning. Lists of scopes and of findings add up. */
function merge(earlier: ToolConfig, later: ToolConfig): ToolConfig {
  const merged = { ...earlier, ...defined(later) };
  for (const list of ['scopes', 'ignoreFindings'] as const) {
    if (merged[list]) merged[list] = [...new Set([...(earlier[list] ?? []), ...(later[list] ?? [])])];
  }
  if (merged.meta) merged.meta = { ...earlier.meta, ...later.meta };
  if (merged.args) merged.args = mergeArgs(earlier.args, later.args);
  return merged;
}

/** Two sets of `args`, field by field, with `later` winning. */
export function mergeArgs(earlier: ToolConfig['args'] = {}, later: ToolConfig['args'] = {}): ToolConfig['args'] {
  const [first, second] = [earlier, later].map((args) => new Map(Object.entries(args)));
  const pairs = [...new Set([...first!.keys(), ...second!.keys()])].map((key) => {
    const [a, b] = [argumentOf(first!.get(key)), argumentOf(second!.get(key))];
    return [key, { ...a, ...defined(b), ...(a.schema && b.schema && { schema: { ...a.schema, ...b.schema } }) }];
  });
  return Object.fromEntries(pairs);
}

export function createToolConfigs(tools: Record<string, ToolConfig> = {}): ToolConfigs {
  const keys = Object.keys(tools);
  const globs = new Map(
    keys.filter((key) => picomatch.scan(key).isGlob || key.startsWith('!')).map((key) => [key, picomatch(key)]),
  );
  const idle = new Set(keys);
  const asked = new Set<string>();
  const keysOf = (label: string): string[] => [
    ...[...globs].flatMap(([glob, matches]) => (matches(label) ? glob : [])),
    ...(Object.hasOwn(tools, label) ? [label] : []),
  ];

  return {
    of(label, inherited = []) {
      if (keys.length === 0) return undefined;
      asked.add(label);
      const own = keysOf(label);
      const rank = (key: string): number => (globs.has(key) ? keys.indexOf(key) : keys.length);
      const matching = new Set([...inherited.toReversed().flatMap(keysOf), ...own]);
      const all = [...matching].toSorted((a, b) => rank(a) - rank(b));
      if (all.length === 0) return undefined;
      for (const key of all) idle.delete(key);
      // What a base class's key says holds for its subclasses, but it opens none of them.
      const said = all.map((key) =>
        own.includes(key) || !tools[key]!.exposed ? tools[key]! : { ...tools[key], exposed: undefined },
      );
      const options = said.reduce(merge, {});
      const key = all[said.findLastIndex(({ exposed }) => exposed !== undefined)];
      const plainArgs = all.flatMap((each) => (globs.has(each) ? [] : Object.keys(tools[each]!.args ?? {})));
      return {
        options,
        named: Object.hasOwn(tools, label),
        exposedBy: key === undefined ? undefined : { key, isGlob: globs.has(key) },
        looseArgs: new Set(Object.keys(options.args ?? {}).filter((each) => !plainArgs.includes(each))),
      };
    },
    unmatched() {
      const message = (key: string): string => `"${key}" in the "tools" option matches no method.`;
      const [lost, loose] = [false, true].map((isGlob) => [...idle].filter((key) => globs.has(key) === isGlob));
      return {
        problems: lost!.map((key) => ({
          code: 'unknown-method',
          message: `${message(key)} What it says, such as its scopes, would be lost.`,
          fix: `${didYouMean(key, asked)}A key is Class.method, or a glob on it, for a class in "scan" or "services".`,
        })),
        warnings: loose!.map((key) => ({
          code: 'idle-glob',
          message: message(key),
          fix: 'It is a glob on Class.method, such as "OrderService.*".',
        })),
      };
    },
  };
}
