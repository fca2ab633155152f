import type { Class } from '../api/json.js';
import { dtoHooksOf } from './dto-libraries.js';
import type { Libraries } from './libraries.js';

/** How one class leads to another that is not exported. */
export type Step =
  | { base: number }
  | { method: string; static?: true; parameter: number | 'result' }
  /** The property's `design:type`; or, with `type`, its `@Type` class (0) or a subtype of its discriminator. */
  | { property: string; type?: number };

/** The class that a decorator such as `@Type` gives a property, and then the subclasses that it may choose. */
export function typeClasses(owner: Class, property: string, libraries: Libraries): unknown[] {
  return dtoHooksOf(libraries).flatMap(
    (hooks) => hooks.rulesOf?.(owner, 'input')?.property(property).type?.classes() ?? [],
  );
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
