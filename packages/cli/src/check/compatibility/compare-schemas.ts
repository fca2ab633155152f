import { isDeepStrictEqual } from 'node:util';
import { followReference, isRecord, type JsonSchema } from '@class2mcp/core/internal';
import { arrayDifferences, type Descent, keysOf, objectDifferences, propertyOf, requiredOf } from './containers.js';
import { type Difference, type Direction, here, propertyStep } from './difference.js';
import { allowsScalar, fewValues, numberDifferences, stringDifferences, unmatched } from './scalars.js';
import { type Conjunction, TooManyVariants, type Variant, variantsOf } from './variants.js';

const NOUNS = { array: 'an array', object: 'an object', string: 'any string', number: 'any number' };
const OPAQUE_KEYWORDS = ['not', 'if', 'then', 'else', '$dynamicRef'];
const MAX_CASES = 2000;

/** A constant array or object, said with the keywords that any other is compared by. */
function spelledOut(variant: Variant): Variant {
  const value = variant.only?.value;
  if (typeof value !== 'object' || value === null) return variant;
  const entries = Object.entries(value).map(([key, item]) => [key, { const: item }] as const);
  const part = Array.isArray(value)
    ? { prefixItems: entries.map(([, item]) => item), minItems: value.length, maxItems: value.length }
    : { properties: Object.fromEntries(entries), required: Object.keys(value), additionalProperties: false };
  return { type: variant.type, parts: [...variant.parts, part] };
}

/** Every plain reference to a type is that type, so a graph of types is compared once for each type, not each link. */
function targetOf(schema: unknown, root: unknown): unknown {
  if (!isRecord(schema) || typeof schema.$ref !== 'string') return schema;
  const plain = Object.keys(schema).every((keyword) => keyword === '$ref' || keyword === 'description');
  return plain ? followReference(root, schema.$ref) : schema;
}

/** How unlike two members of unions are. A wrong tag says that it is another member altogether. */
function distance(differences: Difference[]): number {
  const isTag = ({ path, fault }: Difference): boolean => fault.kind === 'value' && path.lastIndexOf('.') === 0;
  return differences.length + 100 * differences.filter(isTag).length;
}

/** Finds what the sender's schema allows and the receiver's does not. */
class Comparison implements Descent {
  readonly #ids = new Map<unknown, number>();
  readonly #tags = new Map<string, JsonSchema>();
  readonly #failed = new Map<string, Difference[]>();
  /** Pairs in progress count as fitting, which is what ends a recursive type. So do those that relied on them. */
  readonly #fitting = new Set<string>();
  readonly #trail: string[] = [];
  #cases = 0;

  constructor(
    readonly direction: Direction,
    private readonly senderRoot: unknown,
    private readonly receiverRoot: unknown,
  ) {}

  compare(sent: Conjunction, received: Conjunction): Difference[] {
    if (received.length === 0) return [];
    const key = `${this.#keyOf(sent, this.senderRoot)}>${this.#keyOf(received, this.receiverRoot)}`;
    const known = this.#fitting.has(key) ? [] : this.#failed.get(key);
    if (known) return known;
    const mark = this.#trail.push(key) - 1;
    this.#fitting.add(key);
    const receivers = variantsOf(received, this.receiverRoot).map(spelledOut);
    const senders = variantsOf(sent, this.senderRoot).map(spelledOut);
    const all = senders.flatMap((sender) => this.#fit(sender, receivers));
    if (all.length === 0) return all;
    for (const undone of this.#trail.splice(mark)) this.#fitting.delete(undone);
    const shortestLast = all.toSorted((a, b) => b.path.length - a.path.length);
    const kept = new Map(shortestLast.map((difference) => [difference.fault, difference]));
    const differences = all.filter((difference) => kept.get(difference.fault) === difference);
    this.#failed.set(key, differences);
    return differences;
  }

  #keyOf(conjunction: Conjunction, root: unknown): string {
    const schemas = conjunction.map((schema) => targetOf(schema, root));
    for (const schema of schemas) if (!this.#ids.has(schema)) this.#ids.set(schema, this.#ids.size);
    return [...new Set(schemas.map((schema) => this.#ids.get(schema)))].join();
  }

  #fit(sender: Variant, receivers: Variant[]): Difference[] {
    const alike = receivers.filter(({ type }) => type === sender.type);
    const values = sender.only ? [sender.only.value] : fewValues(sender);
    const refused = values?.filter(
      (value) => allowsScalar(sender, value) && !alike.some((receiver) => allowsScalar(receiver, value)),
    );
    if (refused?.length === 0) return [];
    const tried: Difference[][] = [];
    for (const receiver of sender.only ? [] : alike.filter(({ only }) => !only)) {
      const differences = this.#differences(sender, receiver);
      if (differences.length === 0) return differences;
      tried.push(differences);
    }
    if (tried.length === 0) {
      if (refused) return here({ kind: 'value', what: JSON.stringify(refused[0]) });
      return here({ kind: 'type', what: NOUNS[sender.type as keyof typeof NOUNS] });
    }
    const cases = sender.type === 'object' && tried.length > 1 ? this.#split(sender, tried.flat()) : undefined;
    if (cases?.every((each) => this.#fit(each, alike).length === 0)) return [];
    return tried.reduce((best, each) => (distance(each) < distance(best) ? each : best));
  }

  #differences(sender: Variant, receiver: Variant): Difference[] {
    const opaque = unmatched(sender, receiver, OPAQUE_KEYWORDS);
    if (sender.type === 'string') return [...stringDifferences(sender, receiver), ...opaque];
    if (sender.type === 'number') return [...numberDifferences(sender, receiver), ...opaque];
    return [...(sender.type === 'array' ? arrayDifferences : objectDifferences)(sender, receiver, this), ...opaque];
  }

  /** `{ kind: 'a' | 'b' }` fits no one member of `{ kind: 'a' } | { kind: 'b' }`, but each of its cases does. */
  #split(sender: Variant, differences: Difference[]): Variant[] | undefined {
    const paths = new Set(differences.map(({ path }) => path));
    for (const name of keysOf(sender, 'properties').filter((each) => paths.has(propertyStep(each)))) {
      const variants = variantsOf(propertyOf(sender, name), this.senderRoot);
      const tags = new Set(variants.map(({ type, only }) => this.#tag(only ? { const: only.value } : { type })));
      const cases: JsonSchema[] = [...tags].map((tag) => ({ properties: { [name]: tag }, required: [name] }));
      if (!requiredOf(sender).has(name)) cases.push({ properties: { [name]: false } });
      if (cases.length < 2 || (this.#cases += cases.length) > MAX_CASES) continue;
      return cases.map((part) => ({ ...sender, parts: [...sender.parts, part] }));
    }
    return undefined;
  }

  /** One object for equal schemas, since pairs are remembered by identity. */
  #tag(schema: JsonSchema): JsonSchema {
    const text = JSON.stringify(schema);
    if (!this.#tags.has(text)) this.#tags.set(text, schema);
    return this.#tags.get(text)!;
  }
}

/** The changes from `before` to `after` that break a caller who sends an input, or reads an output. */
export function compareSchemas(before: JsonSchema, after: JsonSchema, direction: Direction): Difference[] {
  if (isDeepStrictEqual(before, after)) return [];
  const [sender, receiver] = direction === 'input' ? [before, after] : [after, before];
  try {
    return new Comparison(direction, sender, receiver).compare([sender], [receiver]);
  } catch (error) {
    if (error instanceof TooManyVariants || error instanceof RangeError) return here({ kind: 'intricate' });
    throw error;
  }
}
