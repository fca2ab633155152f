import type { Class } from '../../api/json.js';
import type { ObjectShape, Shape } from '../../catalog/shape.js';
import { type Checker, Memo } from '../../schema/checker.js';
import { formatPath, type Issue, type Path, step } from '../../schema/issues.js';
import { ownValue } from '../../schema/union-member.js';
import type { AnyShape } from '../../schema/type-graph.js';
import { InvalidArguments } from '../registry.js';
import { put, type ClassFacts } from '../class-facts.js';
import type { PropertyRules } from '../../integrations/class-transformer/rules.js';
import { transformJson } from './text-transform.js';

/** The state of one call's hydration. */
export class Hydration extends Memo {
  /** For each instance, the keywords that a value broke both before and after its transform, given where it is. */
  late: Map<object, ((path: Path) => Issue[])[]> | undefined;
}

/** Makes the real thing from JSON. What a `@Transform` has already made, it leaves alone. */
export type Hydrate = (value: unknown, memo: Hydration) => unknown;

/** The class that `@Type` names for a property's objects. */
export type ClassPicker = (value: Record<string, unknown>) => Class | undefined;

export interface Hydrator {
  classFacts: ClassFacts;
  checker: Checker;
  /** None where the JSON is the real thing already. */
  plan(shape: AnyShape, pick?: ClassPicker): Hydrate | undefined;
}

type Plain = Record<string, unknown>;
type Fill = (value: unknown, holder: Plain, memo: Hydration) => unknown;
type TypeMetadata = NonNullable<PropertyRules['type']>;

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
function planTyped(hydrator: Hydrator, shape: Shape, key: string, type: TypeMetadata): Fill {
  const discriminator = type.options?.discriminator;
  const plans = new Map<unknown, Hydrate | undefined>();
  const planFor = (named: unknown): Hydrate | undefined => {
    const base = typeof named === 'function' && named.prototype && !BUILT_IN.has(named) ? (named as Class) : undefined;
    if (!base && !discriminator) return hydrator.plan(shape);
    return hydrator.plan(shape, (value) => {
      const tag = discriminator && ownValue(value, discriminator.property);
      return discriminator?.subTypes.find(({ name }) => name === tag)?.value ?? base;
    });
  };
  return (value, object, memo) => {
    const named = type.typeFunction ? type.typeFunction({ newObject: {}, object, property: key }) : type.reflectedType;
    if (!plans.has(named)) plans.set(named, planFor(named));
    const [hydrate, convert] = [plans.get(named), CONVERSIONS.get(named)];
    const made = hydrate ? hydrate(value, memo) : value;
    return convert ? convertLeaves(made, convert) : made;
  };
}

function planFill(hydrator: Hydrator, shape: Shape, key: string, rules: PropertyRules | undefined): Fill {
  const transform = rules?.transform;
  if (rules?.type) {
    const typed = planTyped(hydrator, shape, key, rules.type);
    return transform ? (value, holder, memo) => transform(typed(value, holder, memo), holder) : typed;
  }
  const hydrate = hydrator.plan(shape) ?? ((value: unknown) => value);
  // With no `@Type`, class-transformer hands a transform the JSON itself, and such transforms are written for that.
  return transform
    ? (value, holder, memo) => hydrate(transformJson(transform, value, holder, key), memo)
    : (value, _holder, memo) => hydrate(value, memo);
}

/** Whether assigning this key would hide a method or the class, or throw because it has only a getter. */
function isReserved(target: Class, key: string): boolean {
  for (let at: unknown = target.prototype; at; at = Object.getPrototypeOf(at)) {
    const found = Object.getOwnPropertyDescriptor(at, key);
    if (found) return key === '__proto__' || typeof found.value === 'function' || (!found.set && !found.writable);
  }
  return false;
}

/** Makes one object from checked JSON, as `plainToInstance` would, but with what the types know too. */
export function planInstance(hydrator: Hydrator, shape: ObjectShape, target: Class | undefined): Hydrate {
  const rules = hydrator.classFacts.rulesOf(target, 'input');
  const ignored = hydrator.classFacts.ignoredOf(target);
  const names = new Set(shape.fields.map((field) => field.name));
  const fields = shape.fields.flatMap((field) => {
    const { name, key = name, shape: type } = field;
    const own = rules?.property(key);
    if (own?.excluded || ignored?.has(key)) return [];
    // class-transformer runs an exposed property's transform even when the key is absent.
    const always = Boolean(own?.transform) && rules!.exposed.includes(key);
    const deferred = hydrator.checker.keywordsNow(field) ? undefined : hydrator.checker.keywordsOf(field);
    return [{ name, key, always, deferred, fill: planFill(hydrator, type, key, own) }];
  });
  const plainRest = shape.rest && planFill(hydrator, shape.rest, '', undefined);
  const construct = shape.construct ?? [];
  const readOnly = new Set(fields.map(({ key }) => key).filter((key) => target && isReserved(target, key)));

  const fillRest = (value: Plain, made: Plain, memo: Hydration): void => {
    for (const [name, item] of Object.entries(value)) {
      if (names.has(name)) continue;
      if (target && isReserved(target, name)) {
        const key = formatPath(step(undefined, name));
        throw new InvalidArguments(`Invalid arguments: the key ${key} is taken by the class that would hold it.`);
      }
      const key = rules?.exposed.find((exposed) => rules.property(exposed).name === name) ?? name;
      const own = rules?.property(key);
      if (own?.excluded || ignored?.has(key)) continue;
      const fill = own?.type || own?.transform ? planFill(hydrator, shape.rest!, key, own) : plainRest!;
      put(made, key, fill(item, value, memo));
    }
  };

  return (json, memo) => {
    const value = json as Plain;
    const made: Plain = {};
    let late: ((path: Path) => Issue[])[] | undefined;
    for (const { name, key, always, deferred, fill } of fields) {
      const given = ownValue(value, name);
      if (given === undefined && !always) continue;
      const filled = fill(given, value, memo);
      if (filled !== undefined || given !== undefined) put(made, key, filled);
      if (deferred && given !== undefined && filled !== undefined && !deferred.test(given) && !deferred.test(filled)) {
        (late ??= []).push((path) => deferred.issues(given, step(path, name)));
      }
    }
    if (plainRest) fillRest(value, made, memo);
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
    if (late) (memo.late ??= new Map()).set(instance, late);
    return instance;
  };
}
