import { ProjectError } from '@class2mcp/core/internal';
import type { FunctionFormat, ProviderRules } from '../functions/rules.js';
import { strictBudget } from '../functions/strict-budget.js';
import { buildFunction, type FunctionOf, rulesOf } from '../functions/to-function.js';
import { deepFreeze } from '../schema/json-value.js';
import type { Roster } from './roster.js';
import { descriptionOf, noSuchService } from './views.js';

export interface FunctionsOptions {
  /** The provider's strict mode, for each tool that has a strict form and fits its limits. Gemini has none. */
  strict?: boolean;
  /** Only these servers. */
  services?: readonly string[];
  /** Only tools whose function name or own name matches one of these. `*` stands for any text. */
  include?: readonly string[];
  /** No tool that matches one of these. */
  exclude?: readonly string[];
}

/** The provider's `tools` array. Gemini takes all functions as one tool. */
export type ToolsOf<F extends FunctionFormat> = F extends 'gemini'
  ? { functionDeclarations: FunctionOf[F][] }[]
  : FunctionOf[F][];

const MAX_CACHED = 64;

function matcher(globs: readonly string[]): (names: string[]) => boolean {
  const sourceOf = (glob: string): string => glob.replaceAll(/[\\^$.+?()[\]{}|]/g, '\\$&').replaceAll(/\*+/g, '.*');
  const patterns = [globs].flat().map((glob) => new RegExp(`^${sourceOf(glob)}$`, 's'));
  return (names) => patterns.some((pattern) => names.some((name) => pattern.test(name)));
}

function checkCount(count: number, { maxTools: limit, provider }: ProviderRules): void {
  if (limit === undefined || count <= limit) return;
  throw new ProjectError({
    code: 'too-many-functions',
    message: `There are ${count} functions, and ${provider} takes ${limit}.`,
    fix: 'Narrow them with `services`, `include` or `exclude`.',
  });
}

function build<F extends FunctionFormat>(roster: Roster, format: F, options: FunctionsOptions): ToolsOf<F> {
  const { strict = false, services, include, exclude = [] } = options;
  const rules = rulesOf(format);
  const [isIncluded, isExcluded] = [include ? matcher(include) : () => true, matcher(exclude)];
  const chosen = [...roster.upstreams.values()]
    .filter((upstream) => upstream.up && (!services || [services].flat().includes(upstream.name)))
    .flatMap(({ name, tools }) =>
      Array.from(tools.usable, ([own, usable]) => ({ usable, names: [roster.names.nameOf(name, own), own] })),
    )
    .filter(({ names }) => isIncluded(names) && !isExcluded(names));
  checkCount(chosen.length, rules);
  const budget = strict ? strictBudget(rules) : undefined;
  const functions = chosen.map(({ usable, names }) =>
    buildFunction(format, { name: names[0]!, description: descriptionOf(usable) }, usable.input, budget),
  );
  const grouped = format === 'gemini' && functions.length > 0;
  return deepFreeze(grouped ? [{ functionDeclarations: functions }] : functions) as ToolsOf<F>;
}

/** Returns the same frozen array for the same request, until the tools on offer change. */
export function functionList(
  roster: Roster,
): <F extends FunctionFormat>(format: F, options?: FunctionsOptions) => ToolsOf<F> {
  const cache = new Map<string, unknown>();
  let revision = roster.revision;
  return <F extends FunctionFormat>(format: F, options: FunctionsOptions = {}) => {
    const { strict, services, include, exclude } = options;
    const unknown = [services ?? []].flat().find((name) => !roster.upstreams.has(name));
    if (unknown !== undefined) throw new ProjectError({ code: 'unknown-service', message: noSuchService(unknown) });
    const key = JSON.stringify([format, Boolean(strict), services, include, exclude]);
    if (revision !== roster.revision || (cache.size === MAX_CACHED && !cache.has(key))) cache.clear();
    revision = roster.revision;
    if (!cache.has(key)) cache.set(key, build(roster, format, options));
    return cache.get(key) as ToolsOf<F>;
  };
}
