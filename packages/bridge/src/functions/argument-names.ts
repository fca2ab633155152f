import type { JsonSchema } from '@class2mcp/core/internal';
import { propertiesOf, requiredOf } from '../schema/keyword-values.js';
import { hashedName } from './names.js';

/** The name under which an argument is offered to a provider that refuses its own, such as `$filter` or `ids[]`. */
export const aliasOf = (key: string): string => hashedName(key, key);

export function renameKeys<T>(record: Record<string, T>, rename: (key: string) => string): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [rename(key), value]));
}

export function withAllowedNames(schema: JsonSchema, allowed: RegExp): JsonSchema {
  const properties = propertiesOf(schema);
  const rename = (key: string): string => (allowed.test(key) || !Object.hasOwn(properties, key) ? key : aliasOf(key));
  return {
    ...schema,
    properties: renameKeys(properties, rename),
    ...(schema.required !== undefined && { required: requiredOf(schema).map(rename) }),
  };
}
