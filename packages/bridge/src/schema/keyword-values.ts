// Reads the keywords of a schema that has been normalised.
import type { JsonSchema, Subschema } from '@class2mcp/core/internal';

/** Keywords that say something about a value and refuse none. */
export const ANNOTATIONS = new Set([
  '$comment',
  'default',
  'deprecated',
  'description',
  'examples',
  'readOnly',
  'title',
  'writeOnly',
]);

export const listOf = (value: unknown): Subschema[] => (Array.isArray(value) ? value : []);
export const propertiesOf = (schema: JsonSchema): Record<string, Subschema> =>
  (schema.properties ?? {}) as Record<string, Subschema>;
export const requiredOf = (schema: JsonSchema): string[] => (schema.required ?? []) as string[];
export const typesOf = (schema: JsonSchema): string[] => [schema.type ?? []].flat() as string[];

export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}
