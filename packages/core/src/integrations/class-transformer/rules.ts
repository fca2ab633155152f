// All that reads class-transformer's registry, which is no part of its public interface.
import type { ClassRules, Direction, PropertyRules, PropertyType } from '../../api/dto-library.js';
import type { Class } from '../../api/json.js';
import { lineage } from '../../api/decorators/records.js';

interface Metadata {
  options?: {
    name?: string;
    groups?: string[];
    discriminator?: { property: string; subTypes: { name: string; value: Class }[] };
  };
}

interface TypeMetadata extends Metadata {
  reflectedType?: unknown;
  typeFunction?(options?: { newObject: unknown; object: unknown; property: string }): unknown;
}

interface TransformMetadata extends Metadata {
  transformFn(...args: unknown[]): unknown;
}

export interface TransformerStorage {
  getStrategy(target: Class): 'none' | 'excludeAll' | 'exposeAll';
  getExposedProperties(target: Class, type: number): string[];
  getExcludedProperties(target: Class, type: number): string[];
  findExposeMetadata(target: Class, key: string): Metadata | undefined;
  findTypeMetadata(target: Class, key: string): TypeMetadata | undefined;
  findTransformMetadatas(target: Class, key: string, type: number): TransformMetadata[];
}

const METHODS = [
  'getStrategy',
  'getExposedProperties',
  'getExcludedProperties',
  'findExposeMetadata',
  'findTypeMetadata',
  'findTransformMetadatas',
];
const TABLES = ['_typeMetadatas', '_transformMetadatas', '_exposeMetadatas', '_excludeMetadatas'];

/** class-transformer's `TransformationType`. */
const TYPE = { input: 0, output: 1 };
const MAX_CACHED_KEYS = 1000;

/** The first member that is read here and that this registry lacks. */
export function missingMember(storage: object): string | undefined {
  const has = (name: string, method?: string): boolean => {
    const member = Reflect.get(storage, name) as Record<string, unknown> | undefined;
    return typeof (method ? member?.[method] : member) === 'function';
  };
  return METHODS.find((name) => !has(name)) ?? TABLES.find((name) => !has(name, 'has'));
}

/** Whether any of class-transformer's decorators is on the class or one above it. */
export function isKnownToTransformer(storage: TransformerStorage, target: Class): boolean {
  const tables = TABLES.map((name) => Reflect.get(storage, name) as Map<Class, unknown>);
  return lineage(target).some((each) => tables.some((table) => table.has(each)));
}

function propertyType(metadata: TypeMetadata, property: string): PropertyType {
  const discriminator = metadata.options?.discriminator;
  const withoutValue = (): unknown => {
    try {
      return metadata.typeFunction?.();
    } catch {
      // It chooses the class by the value.
      return undefined;
    }
  };
  return {
    named: (object) => metadata.typeFunction?.({ newObject: {}, object, property }) ?? metadata.reflectedType,
    classes: () => [withoutValue(), ...(discriminator?.subTypes.map(({ value }) => value) ?? [])],
    subclassOf:
      discriminator &&
      ((value) => discriminator.subTypes.find(({ name }) => name === value[discriminator.property])?.value),
  };
}

/**
 * What class-transformer does with a class when it is given no groups. Before 0.3.2, a transform took its value, the
 * object and the direction as three parameters: that is `positional`.
 */
export function readClassRules(
  storage: TransformerStorage,
  target: Class,
  direction: Direction,
  positional = false,
): ClassRules {
  const type = TYPE[direction];
  const exposed = storage.getExposedProperties(target, type);
  const excluded = storage.getExcludedProperties(target, type);
  const onlyExposed = storage.getStrategy(target) === 'excludeAll';
  const cache = new Map<string, PropertyRules>();
  const read = (key: string): PropertyRules => {
    const options = storage.findExposeMetadata(target, key)?.options;
    const typed = storage.findTypeMetadata(target, key);
    const transforms = storage.findTransformMetadatas(target, key, type).filter((one) => !one.options?.groups?.length);
    const transform: PropertyRules['transform'] = (first, obj) =>
      transforms.reduce(
        (value, one) =>
          positional ? one.transformFn(value, obj, type) : one.transformFn({ value, key, obj, type, options: {} }),
        first,
      );
    return {
      excluded: excluded.includes(key) || Boolean(options?.groups?.length) || (onlyExposed && !exposed.includes(key)),
      name: options?.name,
      type: typed && propertyType(typed, key),
      transform: transforms.length > 0 ? transform : undefined,
      transformSource: transforms.map((one) => String(Reflect.get(one, 'transformFn'))).join('\n') || undefined,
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
