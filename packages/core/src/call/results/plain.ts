import type { ClassRules } from '../../api/dto-library.js';
import { type Class, isRecord } from '../../api/json.js';
import { dateText, toBase64 } from '../../schema/wire-forms.js';
import { classOfValue, put, type ClassFacts } from '../class-facts.js';
import { invalidDate, MAX_RESULT_DEPTH, Mismatch, tooDeep } from './mismatch.js';
import { standInFor } from './odd-values.js';
import { Serialisation } from './serialisation.js';

type Plain = Record<string, unknown>;

/** An object on its way out, with what its class says of each property. */
export interface View {
  /** What `toJSON` gave, or else the object. */
  data: Plain;
  /** The object. */
  original: Plain;
  /** Those of its own class, or for a plain object those of the class that it is declared as. */
  rules: ClassRules | undefined;
  ignored: ReadonlySet<string> | undefined;
}

export const hasToJson = (value: unknown): value is { toJSON(key: string): unknown } =>
  typeof value === 'object' && value !== null && typeof (value as Plain).toJSON === 'function';

/** Copies of plain objects, each with the class that a `@Type` on its property names. */
const typedAs = new WeakMap<object, Class>();

function tag(value: unknown, target: Class): unknown {
  if (Array.isArray(value)) return value.map((item) => tag(item, target));
  if (!isRecord(value) || classOfValue(value)) return value;
  const copy = { ...value };
  typedAs.set(copy, target);
  return copy;
}

const SCALARS = new Map<unknown, string>([
  [String, 'string'],
  [Number, 'number'],
  [Boolean, 'boolean'],
]);

function convert(value: unknown, to: (value: unknown) => unknown): unknown {
  if (Array.isArray(value) || value instanceof Set) return Array.from(value, (item) => convert(item, to));
  return value === null || value === undefined || value instanceof Map ? value : to(value);
}

/**
 * A property's value under its `@Type`, as in `instanceToPlain`: made a scalar, or marked so that its plain objects obey
 * the class that is named. `kinds` are those that the declared type admits, where it does not admit all.
 */
export function withType({ rules, original }: View, key: string, value: unknown, kinds?: Set<string>): unknown {
  const type = rules?.property(key).type;
  if (!type) return value;
  const named = type.named(original);
  const scalar = SCALARS.get(named);
  if (scalar) return kinds?.has(scalar) === false ? value : convert(value, named as (value: unknown) => unknown);
  return typeof named === 'function' && named.prototype ? tag(value, named as Class) : value;
}

export function viewOf(classFacts: ClassFacts, original: object, data: object, declared?: Class): View {
  const own = classOfValue(original) ?? typedAs.get(original);
  const rules = classFacts.rulesOf(own, 'output') ?? classFacts.rulesOf(declared, 'output');
  return { data: data as Plain, original: original as Plain, rules, ignored: classFacts.ignoredOf(own) };
}

/** Getters count, but not what every object inherits, the `constructor` of a class, or an error's stack. */
export function propertyOf(data: Plain, key: string): unknown {
  // It tells of the server's files, and `JSON.stringify` never sends it.
  if (key === 'stack' && data instanceof Error) return undefined;
  const value = data[key];
  return value !== undefined && key in Object.prototype && !Object.hasOwn(data, key) ? undefined : value;
}

/** What a class declares is read as `instanceToPlain` reads it: a getter counts only under `@Expose`. */
export const isSerialised = ({ data, rules }: View, key: string): boolean =>
  Object.prototype.propertyIsEnumerable.call(data, key) || Boolean(rules?.exposed.includes(key));

export const isWithheld = ({ rules, ignored }: View, key: string): boolean =>
  Boolean(ignored?.has(key) || rules?.property(key).excluded);

/** A property after its `@Transform`, unless `toJSON` has changed it already, as one that calls `instanceToPlain` has. */
export function transformed({ data, original, rules }: View, key: string, value: unknown): unknown {
  const transform = rules?.property(key).transform;
  if (!transform || (data !== original && value !== original[key])) return value;
  // A property that the object does not have is passed over, unless it is exposed.
  return value !== undefined || Object.hasOwn(data, key) || (data === original && rules.exposed.includes(key))
    ? transform(value, original)
    : value;
}

/** `toJSON` may have applied `@Expose({ name })` already. */
const codeKeyOf = ({ rules }: View, name: string): string =>
  rules?.exposed.find((key) => rules.property(key).name === name) ?? name;

/** Each property that `instanceToPlain` would give, as its key in the code, its name and its value. */
export function entriesOf(view: View): [key: string, name: string, value: unknown][] {
  const { data, original, rules } = view;
  if (data instanceof Map) return [...data].map(([key, value]) => [String(key), String(key), value]);
  const exposed = data === original ? (rules?.exposed ?? []) : [];
  const keys = exposed.length > 0 ? [...new Set([...Object.keys(data), ...exposed])] : Object.keys(data);
  return keys
    .filter((key) => !isWithheld(view, data === original ? key : codeKeyOf(view, key)))
    .map((key) => {
      const found = data[key];
      const value: unknown = typeof found === 'function' && exposed.includes(key) ? found.call(data) : found;
      return [key, rules?.property(key).name ?? key, withType(view, key, transformed(view, key, value))];
    });
}

export function mapItems(
  items: Iterable<unknown>,
  serialisation: Serialisation,
  send: (item: unknown, index: number) => unknown,
): unknown[] {
  const sent: unknown[] = [];
  serialisation.spend(1);
  try {
    for (const item of items) {
      serialisation.spend(1);
      sent.push(send(item, sent.length) ?? null);
    }
  } catch (thrown) {
    throw Mismatch.below(sent.length, thrown);
  }
  return sent;
}

/** `toPlain` as a part of a serialisation, which is that many levels deep. */
export function sendPlain(
  classFacts: ClassFacts,
  value: unknown,
  serialisation: Serialisation,
  depth: number,
  keepNative = false,
): unknown {
  if (typeof value === 'number' && !Number.isFinite(value)) throw new Mismatch(`is ${value}, which JSON cannot hold`);
  if (typeof value === 'bigint') return serialisation.scalar(keepNative ? value : value.toString());
  if (typeof value === 'function' || typeof value === 'symbol' || value === undefined) return undefined;
  if (typeof value !== 'object' || value === null) return serialisation.scalar(value);
  if (depth > MAX_RESULT_DEPTH) throw tooDeep();
  if (value instanceof Date) {
    const date = keepNative ? value : dateText(value);
    if (date === undefined) throw invalidDate();
    return serialisation.scalar(date);
  }
  serialisation.checkRoom(value);
  if (value instanceof Uint8Array) return serialisation.scalar(toBase64(value));
  const object = standInFor(value);
  const data = hasToJson(object) ? object.toJSON('') : object;
  const inner = (item: unknown): unknown => sendPlain(classFacts, item, serialisation, depth + 1, keepNative);
  if (Array.isArray(data) || data instanceof Set) return mapItems(data, serialisation, inner);
  if (typeof data !== 'object' || data === null || data instanceof Date) return inner(data);
  const plain: Plain = {};
  serialisation.spend(2);
  for (const [, name, item] of entriesOf(viewOf(classFacts, object, data))) {
    try {
      const sent = inner(item);
      if (sent === undefined) continue;
      serialisation.spend(name.length + 3);
      put(plain, name, sent);
    } catch (thrown) {
      // The keys of an untyped object may be data themselves.
      throw Mismatch.below('*', thrown);
    }
  }
  return plain;
}

/** Any value as JSON, keeping every property that its class does not withhold. `keepNative` spares dates and bigints. */
export function toPlain(classFacts: ClassFacts, value: unknown, keepNative = false): unknown {
  return sendPlain(classFacts, value, new Serialisation(classFacts.options), 0, keepNative);
}
