// Objects whose own properties are not what they hold. As JSON they would be `{}`, or their insides.
import { types } from 'node:util';
import { Mismatch } from './mismatch.js';

const has = (value: object, key: PropertyKey): boolean => typeof Reflect.get(value, key) === 'function';

function oddKindOf(value: object): string | undefined {
  if (types.isPromise(value)) return 'a promise that was not awaited';
  if (has(value, 'next') && (has(value, Symbol.iterator) || has(value, Symbol.asyncIterator)))
    return 'a generator or an iterator';
  if ((has(value, 'pipe') && has(value, 'on')) || has(value, 'getReader') || has(value, 'getWriter')) return 'a stream';
  if (has(value, 'arrayBuffer') || types.isAnyArrayBuffer(value)) return 'a Blob, a Response or an ArrayBuffer';
  return has(value, Symbol.asyncIterator) && Object.keys(value).length === 0 ? 'an asynchronous iterable' : undefined;
}

/**
 * What stands for an object whose type does not say which properties to send. An error's other properties may hold a
 * request with its credentials, and so may what its `toJSON` gives. Throws a `Mismatch` for one that has no JSON form.
 */
export function standInFor(value: object): object {
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Array.prototype || (prototype === Object.prototype && !(Symbol.asyncIterator in value)))
    return value;
  if (value instanceof Error || types.isNativeError(value)) return { name: value.name, message: value.message };
  const kind = has(value, 'toJSON') ? undefined : oddKindOf(value);
  if (kind) throw new Mismatch(`is ${kind}`);
  return value;
}
