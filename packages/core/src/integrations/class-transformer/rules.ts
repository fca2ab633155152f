import type { Class } from '../../api/json.js';
import type { Direction } from '../../schema/publish.js';

interface Options {
  name?: string;
  groups?: string[];
  discriminator?: { property: string; subTypes: { name: string; value: Class }[] };
}

interface Metadata {
  options?: Options;
}

interface TypeMetadata extends Metadata {
  reflectedType?: unknown;
  typeFunction?(options: { newObject: unknown; object: unknown; property: string }): unknown;
}

interface TransformMetadata extends Metadata {
  transformFn(params: { value: unknown; key: string; obj: unknown; type: number; options: object }): unknown;
}

/** The part of class-transformer's registry that is read here. */
export interface TransformerStorage {
  getStrategy(target: Class): 'none' | 'excludeAll' | 'exposeAll';
  getExposedProperties(target: Class, type: number): string[];
  getExcludedProperties(target: Class, type: number): string[];
  findExposeMetadata(target: Class, key: string): Metadata | undefined;
  findTypeMetadata(target: Class, key: string): TypeMetadata | undefined;
  findTransformMetadatas(target: Class, key: string, type: number): TransformMetadata[];
}

/** What class-transformer does with one property, in one direction, when it is given no groups. */
export interface PropertyRules {
  excluded: boolean;
  /** From `@Expose({ name })`. */
  name?: string;
  type?: TypeMetadata;
  transform?(this: void, value: unknown, holder: unknown): unknown;
}

export interface ClassRules {
  /** The properties with `@Expose`. */
  exposed: string[];
  property(key: string): PropertyRules;
}

/** class-transformer's `TransformationType`. */
const TYPE = { input: 0, output: 1 };
const MAX_CACHED_KEYS = 1000;

/** The exports of a CommonJS module, however the importer has wrapped them. */
export function exported<T>(library: object | undefined, name: string): T | undefined {
  const { default: inner, [name]: found } = (library ?? {}) as Record<string, unknown>;
  return (found ?? (inner as Record<string, unknown> | undefined)?.[name]) as T | undefined;
}

/** Whether any of class-transformer's decorators is on the class or one above it. */
export function isKnownToTransformer(storage: TransformerStorage, classes: Class[]): boolean {
  const tables = ['_typeMetadatas', '_transformMetadatas', '_exposeMetadatas', '_excludeMetadatas'];
  const read = storage as unknown as Record<string, Map<Class, unknown> | undefined>;
  return classes.some((target) => tables.some((table) => read[table]?.has(target)));
}

export function readClassRules(storage: TransformerStorage, target: Class, direction: Direction): ClassRules {
  const type = TYPE[direction];
  const exposed = storage.getExposedProperties(target, type);
  const excluded = storage.getExcludedProperties(target, type);
  const onlyExposed = storage.getStrategy(target) === 'excludeAll';
  const cache = new Map<string, PropertyRules>();
  const read = (key: string): PropertyRules => {
    const options = storage.findExposeMetadata(target, key)?.options;
    const transforms = storage.findTransformMetadatas(target, key, type).filter((one) => !one.options?.groups?.length);
    const transform: PropertyRules['transform'] = (first, obj) =>
      transforms.reduce((value, one) => one.transformFn({ value, key, obj, type, options: {} }), first);
    return {
      excluded: excluded.includes(key) || Boolean(options?.groups?.length) || (onlyExposed && !exposed.includes(key)),
      name: options?.name,
      type: storage.findTypeMetadata(target, key),
      transform: transforms.length > 0 ? transform : undefined,
    };
  };
  return {
    exposed,
    property(key) {
      const rules = cache.get(key) ?? read(key);
      // Under an index signature the keys are a caller's, and so without number.
      if (cache.size < MAX_CACHED_KEYS) cache.set(key, rules);
      return rules;
    },
  };
}
