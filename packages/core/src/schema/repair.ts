import { type Checker, Memo } from './checker.js';
import { MAX_TEXT_DEPTH, parseLosslessly } from './json-text.js';
import { intendedMembers } from './union-member.js';
import { type AnyShape, type UnionMember, membersOf } from './type-graph.js';

/**
 * A copy of a value that does not fit, with the slips that lose nothing put right: JSON sent as text, a quoted number
 * or boolean, `null` for an optional, an exact number for a bigint. A part that fits is never touched. The copy may
 * still not fit.
 */
export function repair(checker: Checker, root: AnyShape, whole: unknown): unknown {
  const { types } = checker;
  const [verdicts, repairs] = [new Memo(), new Memo()];
  const fits = (shape: AnyShape, value: unknown): boolean => checker.test(shape)(value, verdicts);

  const mendParts = (shape: UnionMember, value: unknown, depth: number): unknown => {
    if (shape.kind === 'array' || shape.kind === 'set') {
      return (value as unknown[]).map((item) => mend(shape.items, item, depth));
    }
    if (shape.kind === 'tuple') {
      const items = [...(value as unknown[])];
      const last = (): AnyShape | undefined => shape.items[items.length - 1];
      while (items.length > shape.required && items.at(-1) === null && last() && !fits(last()!, null)) items.pop();
      return items.map((item, index) => mend(shape.items[index] ?? shape.rest, item, depth));
    }
    const entries = Object.entries(value as object).flatMap(([key, item]): [string, unknown][] => {
      if (shape.kind !== 'object') return [[key, mend(shape.kind === 'map' ? shape.values : undefined, item, depth)]];
      const field = checker.fieldsOf(shape).get(key);
      if (item === null && field && !field.required && !checker.testField(field)(null, verdicts)) return [];
      return [[key, mend(field?.shape ?? shape.rest, item, depth)]];
    });
    return Object.fromEntries(entries);
  };

  const mendText = (shape: AnyShape, text: string, depth: number): unknown => {
    const parsed = parseLosslessly(text, MAX_TEXT_DEPTH - depth);
    if (parsed === undefined) return text;
    if (fits(shape, parsed)) return parsed;
    return intendedMembers(shape, parsed, types).length > 0 ? mend(shape, parsed, depth) : text;
  };

  const mend = (shape: AnyShape | undefined, value: unknown, depth: number): unknown => {
    if (!shape || fits(shape, value)) return value;
    if (typeof value === 'number') {
      const isBigint = Number.isSafeInteger(value) && membersOf(shape, types).some(({ kind }) => kind === 'bigint');
      return isBigint ? String(value) : value;
    }
    return repairs.once(shape, value, () => {
      if (typeof value === 'string') return mendText(shape, value, depth);
      let likeliest: unknown;
      for (const member of intendedMembers(shape, value, types)) {
        const mended = mendParts(member, value, depth + 1);
        if (fits(member, mended)) return mended;
        likeliest ??= mended;
      }
      return likeliest ?? value;
    });
  };

  return mend(root, whole, 0);
}
