import { isDeepStrictEqual } from 'node:util';
import { compileSchema } from '@class2mcp/bridge/internal';
import { type Difference, rule } from './difference.js';
import { largest, smallest, stated, type Variant } from './variants.js';

const VALUE_KEYWORDS = [
  'type',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
  'pattern',
  'format',
  'not',
];
const MAX_LISTED = 1000;

/** Whether a variant allows one string, number, boolean or null. */
export function allowsScalar(variant: Variant, value: unknown): boolean {
  if (variant.only && variant.only.value !== value) return false;
  return variant.parts.every((part) => {
    const rules = VALUE_KEYWORDS.filter((keyword) => keyword in part).map((keyword) => [keyword, part[keyword]]);
    try {
      return compileSchema(Object.fromEntries(rules)).check(value).length === 0;
    } catch {
      // A pattern that only another engine reads, or a reference inside `not`.
      return true;
    }
  });
}

function stepsOf(variant: Variant): number[] {
  const whole = stated(variant, 'type').some((type) => ![type].flat().includes('number'));
  return [...stated(variant, 'multipleOf').filter((step) => typeof step === 'number'), ...(whole ? [1] : [])];
}

function divides(step: number, value: number): boolean {
  return Math.abs(value / step - Math.round(value / step)) < 1e-9;
}

interface Bound {
  at: number;
  open: boolean;
}

/** The upper bound is negated, so that both ends compare alike. On whole numbers it is a value that can occur. */
function boundOf(variant: Variant, end: 'lower' | 'upper'): Bound {
  const [closed, open] =
    end === 'lower'
      ? [largest(variant, 'minimum', -Infinity), largest(variant, 'exclusiveMinimum', -Infinity)]
      : [-smallest(variant, 'maximum'), -smallest(variant, 'exclusiveMaximum')];
  const step = Math.max(...stepsOf(variant).filter(Number.isInteger));
  if (step > 0) return { at: Math.max(Math.ceil(closed / step), Math.floor(open / step) + 1) * step, open: false };
  return { at: Math.max(closed, open), open: open >= closed && open > -Infinity };
}

/** Every value of a number or string variant, if they are few. */
export function fewValues(variant: Variant): unknown[] | undefined {
  if (variant.type === 'string') return smallest(variant, 'maxLength') === 0 ? [''] : undefined;
  if (variant.type !== 'number') return undefined;
  const [low, high] = [boundOf(variant, 'lower').at, -boundOf(variant, 'upper').at];
  const few = low >= high || (stepsOf(variant).some(Number.isInteger) && high - low < MAX_LISTED);
  return few ? Array.from({ length: Math.max(0, high - low + 1) }, (_, index) => low + index + 0) : undefined;
}

/** Each of the receiver's values for these keywords that the sender does not have too. */
export function unmatched(sender: Variant, receiver: Variant, keywords: readonly string[]): Difference[] {
  return keywords.flatMap((keyword) =>
    stated(receiver, keyword)
      .filter((needed) => !stated(sender, keyword).some((kept) => isDeepStrictEqual(kept, needed)))
      .flatMap((needed) => rule(keyword, needed)),
  );
}

/** Compares `minLength` and `maxLength`, or their like. `known` is what the sender's other keywords imply. */
export function sizeDifferences(
  sender: Variant,
  receiver: Variant,
  of: 'Length' | 'Items' | 'Properties',
  known = { least: 0, most: Infinity },
): Difference[] {
  const [least, most] = [largest(receiver, `min${of}`), smallest(receiver, `max${of}`)];
  return [
    ...(least > largest(sender, `min${of}`, known.least) ? rule(`min${of}`, least) : []),
    ...(most < Math.min(known.most, smallest(sender, `max${of}`)) ? rule(`max${of}`, most) : []),
  ];
}

export function stringDifferences(sender: Variant, receiver: Variant): Difference[] {
  return [
    ...sizeDifferences(sender, receiver, 'Length'),
    ...unmatched(sender, receiver, ['pattern', 'format', 'contentEncoding']),
  ];
}

export function numberDifferences(sender: Variant, receiver: Variant): Difference[] {
  const steps = stepsOf(receiver)
    .filter((needed) => !stepsOf(sender).some((kept) => divides(needed, kept)))
    .flatMap((needed) => (needed === 1 ? rule('type', 'integer') : rule('multipleOf', needed)));
  const bounds = (['lower', 'upper'] as const).flatMap((end) => {
    const [kept, needed] = [boundOf(sender, end), boundOf(receiver, end)];
    if (kept.at > needed.at || (kept.at === needed.at && (kept.open || !needed.open))) return [];
    if (end === 'lower') return rule(needed.open ? 'exclusiveMinimum' : 'minimum', needed.at);
    return rule(needed.open ? 'exclusiveMaximum' : 'maximum', -needed.at);
  });
  return [...steps, ...bounds];
}
