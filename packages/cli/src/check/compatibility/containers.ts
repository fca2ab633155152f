import { isRecord, type JsonSchema } from '@class2mcp/core/internal';
import { below, type Difference, type Direction, here, propertyStep, rule } from './difference.js';
import { sizeDifferences, unmatched } from './scalars.js';
import { type Conjunction, largest, listOf, smallest, stated, type Variant } from './variants.js';

/** What the comparison of an array or object needs of the whole comparison. */
export interface Descent {
  direction: Direction;
  compare(sent: Conjunction, received: Conjunction): Difference[];
}

const STRING = { type: 'string' };
const OPAQUE_ARRAY_KEYWORDS = ['contains', 'minContains', 'maxContains', 'unevaluatedItems'];
const OPAQUE_OBJECT_KEYWORDS = ['dependentRequired', 'dependentSchemas', 'dependencies', 'unevaluatedProperties'];

function present(schemas: unknown[]): unknown[] {
  return schemas.filter((schema) => schema !== undefined);
}

// Draft 7, which a hand-written schema may follow, spells a tuple as a list of `items`.
function tupleOf(part: JsonSchema): unknown[] {
  return listOf(part.prefixItems ?? part.items);
}

function itemAt({ parts }: Variant, index: number): Conjunction {
  return present(
    parts.map((part) => tupleOf(part)[index] ?? (Array.isArray(part.items) ? part.additionalItems : part.items)),
  );
}

export function arrayDifferences(sender: Variant, receiver: Variant, descent: Descent): Difference[] {
  const fixed = Math.max(0, ...[...sender.parts, ...receiver.parts].map((part) => tupleOf(part).length));
  let most = smallest(sender, 'maxItems');
  const differences: Difference[] = [];
  for (let index = 0; index <= fixed && index < most; index++) {
    const sent = itemAt(sender, index);
    if (sent.includes(false)) most = index;
    else differences.push(...below(fixed ? `[${index}]` : '[]', descent.compare(sent, itemAt(receiver, index))));
  }
  const [keptUnique, neededUnique] = [sender, receiver].map((side) => stated(side, 'uniqueItems').includes(true));
  return [
    ...differences,
    ...sizeDifferences(sender, receiver, 'Items', { least: 0, most }),
    ...(neededUnique && !keptUnique && most > 1 ? rule('uniqueItems', true) : []),
    ...unmatched(sender, receiver, OPAQUE_ARRAY_KEYWORDS),
  ];
}

function recordAt(part: JsonSchema, keyword: string): JsonSchema {
  return isRecord(part[keyword]) ? part[keyword] : {};
}

export function keysOf({ parts }: Variant, keyword: 'properties' | 'patternProperties'): string[] {
  return [...new Set(parts.flatMap((part) => Object.keys(recordAt(part, keyword))))];
}

export function requiredOf(variant: Variant): Set<string> {
  return new Set(stated(variant, 'required').flatMap(listOf).map(String));
}

function matches(pattern: string, name: string): boolean {
  try {
    return new RegExp(pattern, 'u').test(name);
  } catch {
    return false;
  }
}

export function propertyOf({ parts }: Variant, name: string): Conjunction {
  return parts.flatMap((part) => {
    const [named, patterns] = [recordAt(part, 'properties'), Object.entries(recordAt(part, 'patternProperties'))];
    const own = patterns.filter(([pattern]) => matches(pattern, name)).map(([, schema]) => schema);
    if (Object.hasOwn(named, name)) own.push(named[name]);
    return own.length > 0 ? own : present([part.additionalProperties]);
  });
}

/** An object that lists its properties and is silent on others is read as people mean it: it has no others. */
function hasOtherKeys(variant: Variant): boolean {
  const rest = stated(variant, 'additionalProperties');
  return rest.length > 0 ? !rest.includes(false) : stated(variant, 'properties').length === 0;
}

function mayHave(variant: Variant, name: string): boolean {
  return (
    keysOf(variant, 'properties').includes(name) ||
    requiredOf(variant).has(name) ||
    keysOf(variant, 'patternProperties').some((pattern) => matches(pattern, name)) ||
    (hasOtherKeys(variant) && stated(variant, 'propertyNames').every((names) => nameFits(names, name)))
  );
}

function nameFits(names: unknown, name: string): boolean {
  if (!isRecord(names)) return true;
  if (Array.isArray(names.enum)) return names.enum.includes(name);
  return typeof names.pattern !== 'string' || matches(names.pattern, name);
}

function propertyDifferences(sender: Variant, receiver: Variant, name: string, descent: Descent): Difference[] {
  const [sent, received] = [propertyOf(sender, name), propertyOf(receiver, name)];
  const [isSent, isReceived] = [mayHave(sender, name), mayHave(receiver, name)];
  const missing = requiredOf(receiver).has(name) && !requiredOf(sender).has(name) ? here({ kind: 'required' }) : [];
  if (!isSent) return descent.direction === 'output' ? here({ kind: 'removed' }) : missing;
  // A reader ignores a property that it does not know. A server refuses one, or drops it.
  if (!isReceived) return descent.direction === 'output' || sent.includes(false) ? [] : here({ kind: 'removed' });
  return [...missing, ...descent.compare(sent, received)];
}

function otherKeyDifferences(sender: Variant, receiver: Variant, descent: Descent): Difference[] {
  const under = ({ parts }: Variant, pattern?: string): Conjunction =>
    present(
      parts.map((part) => (pattern ? recordAt(part, 'patternProperties')[pattern] : null) ?? part.additionalProperties),
    );
  const [sentPatterns, receivedPatterns] = [keysOf(sender, 'patternProperties'), keysOf(receiver, 'patternProperties')];
  const open = hasOtherKeys(sender);
  const groups = open ? [undefined, ...new Set([...sentPatterns, ...receivedPatterns])] : sentPatterns;
  const values = groups.flatMap((pattern) => {
    if (hasOtherKeys(receiver) || (pattern !== undefined && receivedPatterns.includes(pattern))) {
      return below('.*', descent.compare(under(sender, pattern), under(receiver, pattern)));
    }
    return descent.direction === 'input' ? below('.*', here({ kind: 'removed' })) : [];
  });
  if (!open) return values;
  const names = descent.compare([STRING, ...stated(sender, 'propertyNames')], stated(receiver, 'propertyNames'));
  return [...values, ...below(' (its keys)', names)];
}

export function objectDifferences(sender: Variant, receiver: Variant, descent: Descent): Difference[] {
  const names = new Set([...keysOf(sender, 'properties'), ...keysOf(receiver, 'properties'), ...requiredOf(receiver)]);
  const bounded = !hasOtherKeys(sender) && keysOf(sender, 'patternProperties').length === 0;
  const known = {
    least: largest(sender, 'minProperties', requiredOf(sender).size),
    most: bounded ? keysOf(sender, 'properties').length : Infinity,
  };
  return [
    ...[...names].flatMap((name) => below(propertyStep(name), propertyDifferences(sender, receiver, name, descent))),
    ...otherKeyDifferences(sender, receiver, descent),
    ...sizeDifferences(sender, receiver, 'Properties', known),
    ...unmatched(sender, receiver, OPAQUE_OBJECT_KEYWORDS),
  ];
}
