// A key of a tool's `args` may be a path to a property, such as `user.email`. It holds for that tool alone, so the
// types along the path are copied, and each copy is read apart.
import type { ParameterFacts } from '../../api/parser.js';
import { winner } from '../plugins/chain.js';
import { parameterAnswers } from '../plugins/facts.js';
import type { ArgPath, SourceType } from '../source.js';
import { objectMapper, variantOf } from './map-objects.js';
import type { ValueReading } from './reading.js';

/** `lines[].sku` and `lines.sku` are the same path. */
export function argPath(key: string, parser: string, said: ParameterFacts | string, found: Set<string>): ArgPath {
  const facts = typeof said === 'string' ? { description: said } : said;
  const { name, description, required, schema } = facts;
  const answers = parameterAnswers({ name, description, required, schema });
  return { key, steps: key.replaceAll('[]', '').split('.'), parser, answers, found };
}

export function withArgPaths(type: SourceType, argPaths: ArgPath[]): SourceType {
  return argPaths.length === 0 ? type : objectMapper((object) => variantOf(object, { argPaths }))(type);
}

/** The rest of each path that leads to this parameter or property, by its name in the code or on the wire. */
export function pathsThrough({ source, answers }: ValueReading, paths: ArgPath[]): ArgPath[] {
  const names = [source.name, winner(answers, 'name')];
  return paths.filter(({ steps }) => names.includes(steps[0])).map((path) => ({ ...path, steps: path.steps.slice(1) }));
}

/** Puts the answers of the paths that end at a value ahead of the parsers', and hands the others to its type. */
export function applyArgPaths(value: ValueReading, paths: ArgPath[]): void {
  const { fields } = value.answers;
  for (const { key, parser, answers, found } of paths.filter(({ steps }) => steps.length === 0).toReversed()) {
    found.add(key);
    for (const [field, said] of answers) fields.set(field, [{ parser, value: said }, ...(fields.get(field) ?? [])]);
  }
  const deeper = paths.filter(({ steps }) => steps.length > 0);
  if (deeper.length > 0) value.source = { ...value.source, type: withArgPaths(value.source.type, deeper) };
}
