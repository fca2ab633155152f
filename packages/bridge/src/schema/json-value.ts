import type { Issue } from '@class2mcp/core/internal';

export const MAX_DEPTH = 128;

class NotJson extends Error {}

/** Sets a key as `JSON.parse` would: `__proto__` is data, and no setter runs. */
export function setOwn(target: object, key: string, value: unknown): void {
  Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

function copy(value: unknown, path: Issue['path']): unknown {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
  if (typeof value === 'number') {
    if (Number.isFinite(value)) return value;
    throw new NotJson(`${value} is not a JSON value.`);
  }
  if (typeof value !== 'object') throw new NotJson(`A value of type ${typeof value} is not JSON.`);
  if (path.length >= MAX_DEPTH) {
    path.length = 1;
    throw new NotJson(`Is nested over ${MAX_DEPTH} levels deep, or holds itself.`);
  }
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  if (value instanceof Map || value instanceof Set) throw new NotJson('A Map or a Set is not JSON.');
  if (value instanceof Date && Number.isNaN(value.getTime())) throw new NotJson('Is an invalid date.');
  const plain: unknown = 'toJSON' in value && typeof value.toJSON === 'function' ? value.toJSON() : value;
  if (typeof plain !== 'object' || plain === null) return copy(plain, path);
  const below = (child: unknown, key: string | number): unknown => {
    path.push(key);
    const result = copy(child, path);
    path.pop();
    return result;
  };
  if (Array.isArray(plain)) return Array.from(plain, below);
  const entries = Object.entries(plain).filter(([, child]) => child !== undefined);
  return Object.fromEntries(entries.map(([key, child]) => [key, below(child, key)]));
}

/** A copy as JSON would carry it. What JSON would silently change, such as `NaN`, is an issue instead. */
export function asJson(value: unknown): { json: unknown; issue?: undefined } | { json?: undefined; issue: Issue } {
  const path: Issue['path'] = [];
  try {
    return { json: copy(value, path) };
  } catch (error) {
    if (error instanceof NotJson) return { issue: { path, message: error.message } };
    throw error;
  }
}

/** For what is made once and handed to many callers. */
export function deepFreeze<T>(value: T): T {
  const waiting: unknown[] = [value];
  while (waiting.length > 0) {
    const next = waiting.pop();
    if (typeof next !== 'object' || next === null || Object.isFrozen(next)) continue;
    for (const child of Object.values(Object.freeze(next))) waiting.push(child);
  }
  return value;
}
