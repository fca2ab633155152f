import type { PropertyRules, PropertyType } from '../../api/dto-library.js';
import type { Class } from '../../api/json.js';
import type { ObjectShape, Shape, TypeTable } from '../../catalog/shape.js';
import type { Checker } from '../../schema/checker.js';
import { formatPath } from '../../schema/issues.js';
import { isLeaf, leafType } from '../../schema/leaves.js';
import { type AnyShape, membersOf } from '../../schema/type-graph.js';
import { ownValue } from '../../schema/union-member.js';
import { type ClassFacts, put } from '../class-facts.js';
import { InvalidArguments } from '../registry.js';
import type { Deferred, Hydration } from './hydration.js';
import { transformJson } from './text-transform.js';

/** Makes the real thing from JSON. What a `@Transform` has already made, it leaves alone. */
export type Hydrate = (value: unknown, state: Hydration) => unknown;

/** The class that `@Type` names for a property's objects. */
export type ClassPicker = (value: Record<string, unknown>) => Class | undefined;

export interface Hydrator {
  classFacts: ClassFacts;
  checker: Checker;
  /** None where the JSON is the real thing already. */
  plan(shape: AnyShape, pick?: ClassPicker): Hydrate | undefined;
}

type Plain = Record<string, unknown>;
type Fill = (value: unknown, holder: Plain, state: Hydration) => unknown;

const ANY: Shape = { kind: 'any' };
const CONVERSIONS = new Map<unknown, (value: string) => unknown>([
  [String, String],
  [Number, Number],
  [Boolean, Boolean],
  [Date, (value) => new Date(value)],
]);
const BUILT_IN = new Set<unknown>([...CONVERSIONS.keys(), Object, Array, Set, Map, Buffer, Uint8Array, URL, BigInt]);

function convertLeaves(value: unknown, convert: (value: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => convertLeaves(item, convert));
  return typeof value === 'object' || value === undefined ? value : convert(value as string);
}

/** Hydration as `@Type` directs it. The decorator's function may look at the holder, so it is asked for each value. */
function planTyped(hydrator: Hydrator, shape: Shape, type: PropertyType): Fill {
  const plans = new Map<unknown, Hydrate | undefined>();
  const planFor = (named: unknown): Hydrate | undefined => {
    const base = typeof named === 'function' && named.prototype && !BUILT_IN.has(named) ? (named as Class) : undefined;
    return base || type.subclassOf
      ? hydrator.plan(shape, (value) => type.subclassOf?.(value) ?? base)
      : hydrator.plan(shape);
  };
  return (value, object, state) => {
    const named = type.named(object);
    if (!plans.has(named)) plans.set(named, planFor(named));
    const [hydrate, convert] = [plans.get(named), CONVERSIONS.get(named)];
    const made = hydrate ? hydrate(value, state) : value;
    return convert ? convertLeaves(made, convert) : made;
  };
}

function planFill(hydrator: Hydrator, shape: Shape, key: string, rules: PropertyRules | undefined): Fill {
  const transform = rules?.transform;
  if (rules?.type) {
    const typed = planTyped(hydrator, shape, rules.type);
    return transform ? (value, holder, state) => transform(typed(value, holder, state), holder) : typed;
  }
  const hydrate = hydrator.plan(shape) ?? ((value: unknown) => value);
  // With no `@Type`, a transform is written for the JSON itself, which is what the application hands it.
  return transform
    ? (value, holder, state) => hydrate(transformJson(transform, value, holder, key), state)
    : (value, _holder, state) => hydrate(value, state);
}

/** Whether assigning this key would hide a method or the class, or throw because it has only a getter. */
function isReserved(target: Class, key: string): boolean {
  for (let at: unknown = target.prototype; at; at = Object.getPrototypeOf(at)) {
    const found = Object.getOwnPropertyDescriptor(at, key);
    if (found) return key === '__proto__' || typeof found.value === 'function' || (!found.set && !found.writable);
  }
  return false;
}

/** Whether a shape's values are text that is made into something else, as a date's are, alone or in a list. */
function isRevived(shape: AnyShape, types: TypeTable): boolean {
  const members = membersOf(shape, types).flatMap((one) =>
    one.kind === 'array' || one.kind === 'set' ? membersOf(one.items, types) : one,
  );
  return members.every(isLeaf) && members.some((one) => leafType(one).revive && one.kind !== 'undefined');
}

/** Makes one object from checked JSON, as the application would, but with what the types know too. */
export function planInstance(hydrator: Hydrator, shape: ObjectShape, target: Class | undefined): Hydrate {
  const rules = hydrator.classFacts.rulesOf(target, 'input');
  const ignored = hydrator.classFacts.ignoredOf(target);
  const checks = hydrator.classFacts.checksOf(target);
  const names = new Set(shape.fields.map((field) => field.name));
  const fields = shape.fields.flatMap((field) => {
    const { name, key = name, shape: type } = field;
    const own = rules?.property(key);
    if (own?.excluded || ignored?.has(key)) return [];
    // An exposed property's transform runs even when the key is absent.
    const always = Boolean(own?.transform) && rules!.exposed.includes(key);
    const deferred = hydrator.checker.keywordsNow(field) ? undefined : hydrator.checker.keywordsOf(field);
    const keepsText =
      checks?.readsText(key) && !(own?.type && own.transform) && isRevived(type, hydrator.classFacts.types);
    // Its transform is run apart, since the rules are about what that gives.
    const prepare = keepsText ? planFill(hydrator, ANY, key, own?.transform && own) : undefined;
    const fill = planFill(hydrator, type, key, prepare ? own && { ...own, transform: undefined } : own);
    return [{ name, key, always, deferred, prepare, fill }];
  });
  const plainRest = shape.rest && planFill(hydrator, shape.rest, '', undefined);
  const construct = shape.construct ?? [];
  const readOnly = new Set(fields.map(({ key }) => key).filter((key) => target && isReserved(target, key)));

  // An instance may have a slot for each property, given or not. A very wide one may be a hash table.
  const bytes = 32 + (shape.fields.length > 128 ? 64 : 16) * shape.fields.length;

  const fillRest = (value: Plain, made: Plain, state: Hydration): void => {
    for (const [name, item] of Object.entries(value)) {
      if (names.has(name)) continue;
      if (target && isReserved(target, name)) {
        const key = formatPath([name]);
        throw new InvalidArguments(`Invalid arguments: the key ${key} is taken by the class that would hold it.`);
      }
      const key = rules?.exposed.find((exposed) => rules.property(exposed).name === name) ?? name;
      const own = rules?.property(key);
      if (own?.excluded || ignored?.has(key)) continue;
      const fill = own?.type || own?.transform ? planFill(hydrator, shape.rest!, key, own) : plainRest!;
      put(made, key, fill(item, value, state));
    }
  };

  return (json, state) => {
    state.spend(bytes);
    const value = json as Plain;
    const made: Plain = {};
    let texts: Plain | undefined;
    let waiting: Deferred[] | undefined;
    for (const { name, key, always, deferred, prepare, fill } of fields) {
      const given = ownValue(value, name);
      if (given === undefined && !always) continue;
      const text = prepare ? prepare(given, value, state) : given;
      const filled = fill(text, value, state);
      if (prepare && filled !== text) put((texts ??= {}), key, text);
      if (filled !== undefined || given !== undefined) put(made, key, filled);
      if (deferred && given !== undefined && filled !== undefined) {
        state.spend(100);
        (waiting ??= []).push({ name, keywords: deferred, given, filled });
      }
    }
    if (plainRest) fillRest(value, made, state);
    if (!target) return made;
    const instance = Reflect.construct(
      target,
      construct.map((key) => ownValue(made, key)),
    ) as Plain;
    for (const key of Object.keys(made)) {
      // What the constructor made of its parameter stands.
      if (readOnly.has(key) || (construct.includes(key) && instance[key] !== undefined)) continue;
      instance[key] = made[key];
    }
    if (waiting) (state.deferred ??= new Map()).set(instance, waiting);
    if (texts) (state.texts ??= new Map()).set(instance, texts);
    return instance;
  };
}
