import { memberRecord } from '../../api/decorators/records.js';
import { didYouMean } from '../../api/errors/nearest.js';
import type { Problem } from '../../api/errors/problem.js';
import type { Selected } from '../select/select.js';
import { applyArgPaths, argPath, pathsThrough } from '../types/arg-paths.js';
import { misplacedSupply } from '../types/misplaced-supply.js';
import type { ValueReading } from '../types/reading.js';

/** The `args` of one tool, from the `tools` option and from its decorator. The parsers answer for parameters' names. */
export interface ToolArgs {
  /** Whether a key that is no glob's names this parameter. */
  names(parameter: string): boolean;
  /** Applies the keys that lead into a parameter: `user.email`, or `email` as the tool has it once `user` is flattened. */
  applyTo(value: ValueReading): void;
  /** Once the types have been read: the keys that led nowhere. */
  unknown(): Problem[];
}

export function readToolArgs({ owner, method, info }: Selected, parameters: string[]): ToolArgs {
  const configured = info.configured?.options.args ?? {};
  const decorated = memberRecord(owner, method.name, method.static).mcpTool?.args ?? {};
  const isExact = (key: string): boolean =>
    Object.hasOwn(decorated, key) || (Object.hasOwn(configured, key) && !info.configured!.looseArgs.has(key));
  const found = new Set(parameters);
  const paths = Object.entries({ config: configured, mcptool: decorated }).flatMap(([parser, args]) =>
    Object.entries(args).flatMap(([key, said]) => (found.has(key) ? [] : argPath(key, parser, said, found))),
  );
  const hasSupply = (key: string): boolean => typeof decorated[key] === 'object' && !!decorated[key].supply;
  return {
    names: isExact,
    applyTo(value) {
      const through = pathsThrough(value, paths);
      const bare = paths.filter(
        ({ key, steps }) => !parameters.includes(steps[0]!) && !through.some((path) => path.key === key),
      );
      applyArgPaths(value, [...through, ...bare]);
    },
    unknown: () =>
      [...new Set(paths.map(({ key }) => key))].flatMap((key): Problem[] => {
        if (found.has(key)) return hasSupply(key) ? [misplacedSupply('a property')] : [];
        const message = `"args" describes "${key}", which is not a parameter of the method, nor a path to a property of one.`;
        const fix = `${didYouMean(key, parameters)}Its parameters are ${[...new Set(parameters)].join(', ') || 'none'}.`;
        return isExact(key) ? [{ code: 'unknown-parameter', message, fix }] : [];
      }),
  };
}
