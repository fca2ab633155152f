import { mustBeGiven, type ObjectShape } from '../catalog/shape.js';
import { type Checker, Memo } from './checker.js';
import { MAX_ISSUES } from './issues.js';
import { MAX_TEXT_DEPTH, parseLosslessly } from './json-text.js';
import type { AnyShape, UnionMember } from './type-graph.js';
import { unionOf } from './union-member.js';

type Plain = Record<string, unknown>;

/**
 * A copy of a value that does not fit, with the slips that lose nothing put right: JSON sent as text, a quoted number
 * or boolean, `null` for an optional, an exact number for a bigint. A part that fits is never touched. The copy may
 * still not fit.
 */
export function repair(checker: Checker, root: AnyShape, whole: unknown): unknown {
  const { types } = checker;
  const [verdicts, repairs] = [new Memo(), new Memo()];
  const fits = (shape: AnyShape, value: unknown): boolean => checker.test(shape)(value, verdicts);

  /** Mends the parts of one array or object. It gives up once more of them are past mending than a refusal can name. */
  const mender = (depth: number): ((shape: AnyShape | undefined, part: unknown) => unknown) => {
    let failures = 0;
    return (shape, part) => {
      if (!shape || failures > MAX_ISSUES || fits(shape, part)) return part;
      const mended = mend(shape, part, depth);
      if (mended === part || !fits(shape, mended)) failures++;
      return mended;
    };
  };

  const mendParts = (shape: UnionMember, value: unknown, depth: number): unknown => {
    const mendPart = mender(depth);
    if (shape.kind === 'array' || shape.kind === 'set') {
      return (value as unknown[]).map((item) => mendPart(shape.items, item));
    }
    if (shape.kind === 'tuple') {
      const items = [...(value as unknown[])];
      const last = (): AnyShape | undefined => shape.items[items.length - 1];
      while (items.length > shape.required && items.at(-1) === null && last() && !fits(last()!, null)) items.pop();
      return items.map((item, index) => mendPart(shape.items[index] ?? shape.rest, item));
    }
    const entries = Object.entries(value as Plain);
    if (shape.kind === 'map')
      return Object.fromEntries(entries.map(([key, item]) => [key, mendPart(shape.values, item)]));
    const fields = checker.fieldsOf(shape as ObjectShape);
    const isOmitted = ([key, item]: [string, unknown]): boolean => {
      const field = item === null && fields.get(key);
      return !!field && !mustBeGiven(field) && !checker.testField(field)(null, verdicts);
    };
    const { rest } = shape as ObjectShape;
    return Object.fromEntries(
      entries
        .filter((entry) => !isOmitted(entry))
        .map(([key, item]) => [key, mendPart(fields.get(key)?.shape ?? rest, item)]),
    );
  };

  /** Repair adds no key, and drops no unknown one. */
  const hasKeysOf = (shape: UnionMember, value: unknown): boolean =>
    shape.kind !== 'object' ||
    (shape.fields.every((field) => !mustBeGiven(field) || Object.hasOwn(value as Plain, field.name)) &&
      (!!shape.rest || Object.keys(value as Plain).every((key) => checker.fieldsOf(shape).has(key))));

  const mendText = (shape: AnyShape, text: string, depth: number): unknown => {
    const parsed = parseLosslessly(text, MAX_TEXT_DEPTH - depth);
    if (parsed === undefined) return text;
    if (fits(shape, parsed)) return parsed;
    return unionOf(shape, types).intended(parsed).length > 0 ? mend(shape, parsed, depth) : text;
  };

  const mendContainer = (shape: AnyShape, value: unknown, depth: number): unknown => {
    const [likeliest, ...others] = unionOf(shape, types).intended(value);
    if (!likeliest) return value;
    const first = mendParts(likeliest, value, depth + 1);
    if (others.length === 0 || fits(likeliest, first)) return first;
    for (const member of others.filter((other) => hasKeysOf(other, value))) {
      const mended = mendParts(member, value, depth + 1);
      if (fits(member, mended)) return mended;
    }
    return first;
  };

  const mend = (shape: AnyShape, value: unknown, depth: number): unknown => {
    const { members, tag, isAmbiguous } = unionOf(shape, types);
    if (typeof value === 'number') {
      return Number.isSafeInteger(value) && members.some(({ kind }) => kind === 'bigint') ? String(value) : value;
    }
    const work = (): unknown =>
      typeof value === 'string' ? mendText(shape, value, depth) : mendContainer(shape, value, depth);
    // A tag that is itself a slip leaves several members to try.
    return isAmbiguous || tag ? repairs.once(shape, value, work) : work();
  };

  return fits(root, whole) ? whole : mend(root, whole, 0);
}
