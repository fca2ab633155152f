export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** A JSON Schema (2020-12), or some keywords of one. */
export type JsonSchema = Record<string, unknown>;

export type Awaitable<T> = T | Promise<T>;

/** Any class, whatever its constructor takes. */
export type Class<T = unknown> = abstract new (...args: never[]) => T;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A JSON value's type, as JSON Schema names it. */
export function typeOfValue(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}
