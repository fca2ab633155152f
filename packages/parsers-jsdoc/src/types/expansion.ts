import { type CheckerSymbol, ObjectFlags, type Task, type Type, TypeFormatFlags } from '../compiler/typescript.js';
import type { Trail, Walk } from './walk.js';

const MOST_GROWTH = 4;
const MOST_REPEATS = 500;

/**
 * The trail inside a type, or `false` where a generic keeps coming back with ever larger arguments, as
 * `interface Nest<T> { next: Nest<T[]> }` does. `DeepPartial` over a long chain of entities comes back too, but no larger.
 */
export function* trailInto(
  walk: Walk,
  type: Type,
  generic: CheckerSymbol | undefined,
  outer: Trail | undefined,
): Task<Trail | undefined | false> {
  const isPlain =
    type.isObjectType() &&
    (type.isClassOrInterface() || !(type.objectFlags & (ObjectFlags.Instantiated | ObjectFlags.Reference)));
  if (!generic || isPlain) return outer;
  const earlier: Trail[] = [];
  for (let at = outer; at; at = at.outer) if (at.generic === generic) earlier.push(at);
  const [last] = earlier;
  if (!last) return { generic, growth: 0, outer };
  const text = yield* walk.reader.checker.typeToString.gen(type, undefined, TypeFormatFlags.NoTruncation);
  // Names say nothing of size, but the length of a string literal does.
  const size = text.replaceAll(/("[^"]*")|[\w$]+/g, '$1').length;
  const growth = size > (last.size ?? Infinity) ? last.growth + 1 : 0;
  return growth >= MOST_GROWTH || earlier.length >= MOST_REPEATS ? false : { generic, size, growth, outer };
}
