// Reading the user's objects and classes without running them.
import type { DecoratorUse, Source } from './source.js';
import type { Class } from './json.js';

export function hasFunctions(value: unknown, ...names: string[]): boolean {
  return Object(value) === value && names.every((name) => typeof Reflect.get(value as object, name) === 'function');
}

/** Whoever wrote the metadata loaded reflect-metadata, so without it there is none. */
export function metadataOf<T>(key: unknown, target: unknown, property?: string): T | undefined {
  const { getMetadata } = Reflect as { getMetadata?: (key: unknown, target: unknown, property?: string) => T };
  return Object(target) === target ? getMetadata?.(key, target, property) : undefined;
}

/** The function that a class has under a name. Runs no getter. */
export function methodOf(owner: Class, name: string): unknown {
  for (let holder: unknown = owner.prototype; holder; holder = Object.getPrototypeOf(holder)) {
    const found = Object.getOwnPropertyDescriptor(holder, name);
    if (found) return found.value;
  }
  return undefined;
}

/** The names on a class's prototype and on those above it. */
export function methodNames(owner: Class): string[] {
  const names = new Set<string>();
  for (let holder: unknown = owner.prototype; holder && Object.getPrototypeOf(holder);) {
    for (const name of Object.getOwnPropertyNames(holder)) if (name !== 'constructor') names.add(name);
    holder = Object.getPrototypeOf(holder);
  }
  return [...names];
}

/** Whether a module specifier is one of these packages, or a subpath of one. */
export function isFrom(specifier: string | undefined, packages: string[]): boolean {
  return packages.some((name) => specifier === name || specifier?.startsWith(`${name}/`));
}

/** Finds a library's decorators by package, never by name alone: `@Body` is a different decorator in each framework. */
export function decoratorFinder(
  ...packages: string[]
): (source: Pick<Source, 'decorators'>, ...names: string[]) => DecoratorUse | undefined {
  return ({ decorators }, ...names) => decorators.find((use) => names.includes(use.name) && isFrom(use.from, packages));
}
