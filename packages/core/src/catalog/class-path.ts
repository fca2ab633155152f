import type { Class } from '../api/json.js';
import type { Libraries } from './libraries.js';

/** How one class leads to another that is not exported. */
export type Step =
  | { base: number }
  | { method: string; static?: true; parameter: number | 'result' }
  /** The property's `design:type`; or, with `type`, its `@Type` class (0) or a subtype of its discriminator. */
  | { property: string; type?: number };

interface TypeMetadata {
  typeFunction?(): unknown;
  options?: { discriminator?: { subTypes?: { value: unknown }[] } };
}

interface TransformerStorage {
  defaultMetadataStorage?: { findTypeMetadata(target: Class, property: string): TypeMetadata | undefined };
}

/** The class that `@Type` gives a property, and then its discriminator's subtypes. */
export function typeClasses(owner: Class, property: string, libraries: Libraries): unknown[] {
  const storage = (libraries.transformerStorage as TransformerStorage | undefined)?.defaultMetadataStorage;
  const metadata = storage?.findTypeMetadata(owner, property);
  if (!metadata) return [];
  const subtypes = metadata.options?.discriminator?.subTypes?.map(({ value }) => value) ?? [];
  try {
    return [metadata.typeFunction?.(), ...subtypes];
  } catch {
    // It chooses the class by the value, and there is none yet.
    return [undefined, ...subtypes];
  }
}

function target(from: Class, step: Step, libraries: Libraries): unknown {
  if ('base' in step) {
    return step.base === 0 ? from : target(Object.getPrototypeOf(from), { base: step.base - 1 }, libraries);
  }
  if ('property' in step) {
    if (step.type !== undefined) return typeClasses(from, step.property, libraries)[step.type];
    return Reflect.getMetadata('design:type', from.prototype, step.property);
  }
  const holder: object = step.static ? from : from.prototype;
  if (step.parameter === 'result') return Reflect.getMetadata('design:returntype', holder, step.method);
  return Reflect.getMetadata('design:paramtypes', holder, step.method)?.[step.parameter];
}

export function follow(from: Class, step: Step, libraries: Libraries): Class | undefined {
  const found = target(from, step, libraries);
  return typeof found === 'function' && found !== Object && found.prototype ? (found as Class) : undefined;
}
