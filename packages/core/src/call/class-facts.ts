import { lineage, memberRecord, ownRecord } from '../api/decorators/records.js';
import type { ClassChecks, ClassRules, Direction } from '../api/dto-library.js';
import type { Class } from '../api/json.js';
import type { CallOptions, ServeOptions } from '../api/options/options.js';
import type { OpenCatalog } from '../catalog/catalog.js';
import { dtoHooksOf } from '../catalog/dto-libraries.js';
import type { ObjectShape, TypeTable } from '../catalog/shape.js';
import { remember } from '../schema/checker.js';
import { lazy } from './awaitable.js';

export type ValueOptions = Pick<CallOptions, 'unknownArguments'> & Pick<ServeOptions, 'limits'>;

/** What planning needs to know of a catalog's classes. */
export interface ClassFacts {
  catalog: OpenCatalog;
  types: TypeTable;
  options: ValueOptions;
  classOf(shape: ObjectShape): Class | undefined;
  /** How a library converts a class's properties. None for a class without such decorators. */
  rulesOf(target: Class | undefined, direction: Direction): ClassRules | undefined;
  /** How a library validates a class's instances. None for a class without such decorators. */
  checksOf(target: Class | undefined): ClassChecks | undefined;
  /** The properties with `@McpIgnore`, which hold even where the declared type is not this class. */
  ignoredOf(target: Class | undefined): ReadonlySet<string> | undefined;
}

/** The class of an instance. A plain object has none, whatever its own `constructor` key says. */
export function classOfValue(value: object): Class | undefined {
  const prototype = Object.getPrototypeOf(value) as { constructor?: unknown } | null;
  if (prototype === Object.prototype || prototype === null) return undefined;
  const target = prototype.constructor;
  return typeof target === 'function' && target !== Object && target.prototype ? (target as Class) : undefined;
}

/** Sets a key as data, even `__proto__`. */
export function put(target: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== '__proto__') target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

function readIgnored(target: Class): Set<string> | undefined {
  const names = lineage(target).flatMap((each) => [...(ownRecord(each)?.members.keys() ?? [])]);
  const found = names.filter((name) => memberRecord(target, name).ignore);
  return found.length > 0 ? new Set(found) : undefined;
}

/** Reads a fact of each class once. */
function byClass<T>(read: (target: Class) => T | undefined): (target: Class | undefined) => T | undefined {
  const known = new Map<Class, T | undefined>();
  return (target) => target && (known.get(target) ?? remember(known, target, () => read(target)));
}

export function createClassFacts(catalog: OpenCatalog, options: ValueOptions = {}): ClassFacts {
  const libraries = lazy(() => dtoHooksOf(catalog.libraries));
  const rulesFor = (direction: Direction): ((target: Class | undefined) => ClassRules | undefined) =>
    byClass((target) =>
      libraries()
        .map((hooks) => hooks.rulesOf?.(target, direction))
        .find(Boolean),
    );
  const rules = { input: rulesFor('input'), output: rulesFor('output') };
  return {
    catalog,
    types: catalog.data.types,
    options,
    classOf: (shape) => (shape.class === undefined ? undefined : catalog.classes[shape.class]),
    rulesOf: (target, direction) => rules[direction](target),
    checksOf: byClass((target) =>
      libraries()
        .map((hooks) => hooks.checksOf?.(target))
        .find(Boolean),
    ),
    ignoredOf: byClass(readIgnored),
  };
}
