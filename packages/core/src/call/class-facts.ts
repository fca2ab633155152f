import { lineage, memberRecord, ownRecord } from '../api/decorators/records.js';
import type { OpenCatalog } from '../catalog/catalog.js';
import type { Class } from '../api/json.js';
import type { ObjectShape, TypeTable } from '../catalog/shape.js';
import { remember } from '../schema/checker.js';
import type { Direction } from '../schema/publish.js';
import {
  type ClassRules,
  exported,
  isKnownToTransformer,
  readClassRules,
  type TransformerStorage,
} from '../integrations/class-transformer/rules.js';

/** What planning needs to know of a catalog's classes. */
export interface ClassFacts {
  catalog: OpenCatalog;
  types: TypeTable;
  classOf(shape: ObjectShape): Class | undefined;
  /** None for a class without class-transformer's decorators. */
  rulesOf(target: Class | undefined, direction: Direction): ClassRules | undefined;
  /** The properties with `@McpIgnore`, which hold even where the declared type is not this class. */
  ignoredOf(target: Class | undefined): ReadonlySet<string> | undefined;
}

export const storageOf = ({ libraries }: OpenCatalog): TransformerStorage | undefined =>
  exported(libraries.transformerStorage, 'defaultMetadataStorage');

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

export function createClassFacts(catalog: OpenCatalog): ClassFacts {
  const storage = storageOf(catalog);
  const rules = { input: new Map<Class, ClassRules | undefined>(), output: new Map<Class, ClassRules | undefined>() };
  const ignored = new Map<Class, Set<string> | undefined>();
  const readIgnored = (target: Class): Set<string> | undefined => {
    const names = lineage(target).flatMap((each) => [...(ownRecord(each)?.members.keys() ?? [])]);
    const found = names.filter((name) => memberRecord(target, name).ignore);
    return found.length > 0 ? new Set(found) : undefined;
  };
  return {
    catalog,
    types: catalog.data.types,
    classOf: (shape) => (shape.class === undefined ? undefined : catalog.classes[shape.class]),
    rulesOf(target, direction) {
      if (!target || !storage) return undefined;
      return remember(rules[direction], target, () =>
        isKnownToTransformer(storage, lineage(target)) ? readClassRules(storage, target, direction) : undefined,
      );
    },
    ignoredOf: (target) => target && remember(ignored, target, () => readIgnored(target)),
  };
}
