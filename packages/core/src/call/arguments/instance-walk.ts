import type { Class } from '../../api/json.js';
import type { Path } from '../../schema/issues.js';
import { classOfValue } from '../class-facts.js';

/** A parameter's value, and where it is among the arguments. */
export interface Root {
  value: unknown;
  path: Path;
}

export interface ClassKeys {
  /** The properties to follow, each with its name on the wire. */
  names: Map<string, string>;
  /** The class has an index signature, so every key is followed. */
  isOpen: boolean;
}

const isBuiltIn = (value: object): boolean =>
  value instanceof Date || ArrayBuffer.isView(value) || value instanceof URL || value instanceof Blob;

/** Visits each instance in hydrated arguments, outermost first. `path` is only good during the visit. */
export function forEachInstance(
  roots: Root[],
  keysOf: (type: Class) => ClassKeys,
  visit: (instance: object, type: Class, path: Readonly<Path>) => void,
  skips?: (instance: object, type: Class, key: string) => boolean | undefined,
): void {
  // A constructor or a transform may have made a cycle. Only an object that holds another can be in one.
  const holders = new Set<object>();
  let path: Path = [];

  const enter = (holder: object, key: string | number, value: unknown): void => {
    if (typeof value !== 'object' || value === null) return;
    holders.add(holder);
    path.push(key);
    walk(value);
    path.pop();
  };

  const walk = (value: object): void => {
    if (holders.has(value)) return;
    if (Array.isArray(value) || value instanceof Set) {
      let index = 0;
      for (const item of value) enter(value, index++, item);
      return;
    }
    if (value instanceof Map) return value.forEach((item, name) => enter(value, String(name), item));
    const type = classOfValue(value);
    if (type && isBuiltIn(value)) return;
    const keys = type && keysOf(type);
    if (type) visit(value, type, path);
    for (const key of !keys || keys.isOpen ? Object.keys(value) : keys.names.keys()) {
      const item = (value as Record<string, unknown>)[key];
      if (typeof item === 'object' && item && !(type && skips?.(value, type, key)))
        enter(value, keys?.names.get(key) ?? key, item);
    }
  };

  for (const root of roots) {
    path = [...root.path];
    if (typeof root.value === 'object' && root.value) walk(root.value);
  }
}
