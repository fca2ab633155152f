// Walks the schemas inside a JSON Schema, of any dialect. Values such as `default` and `const` are never entered.
import { isRecord, type JsonSchema } from '../api/json.js';

export type Subschema = JsonSchema | boolean;

/** The keywords whose value is one schema, a list of schemas, or schemas by name. */
export const SUBSCHEMA_KEYWORDS: Record<'one' | 'list' | 'named', ReadonlySet<string>> = {
  one: new Set([
    'additionalItems',
    'additionalProperties',
    'contains',
    'else',
    'if',
    'items',
    'not',
    'propertyNames',
    'then',
    'unevaluatedItems',
    'unevaluatedProperties',
  ]),
  // Before 2020-12, a tuple's `items` is a list.
  list: new Set(['allOf', 'anyOf', 'oneOf', 'prefixItems', 'items']),
  named: new Set(['$defs', 'definitions', 'dependencies', 'dependentSchemas', 'patternProperties', 'properties']),
};

export const isSubschema = (value: unknown): value is Subschema => typeof value === 'boolean' || isRecord(value);

/** `key` is the index or the name under `keyword`, where that holds several schemas. */
type Visit<Result> = (child: Subschema, keyword: string, key?: string | number) => Result;

/** A copy of a schema with each direct subschema replaced. */
export function mapSubschemas(schema: JsonSchema, change: Visit<unknown>): JsonSchema {
  const { one, list, named } = SUBSCHEMA_KEYWORDS;
  const changed = (keyword: string, value: unknown): unknown => {
    const at = (child: unknown, key?: string | number): unknown =>
      isSubschema(child) ? change(child, keyword, key) : child;
    if (Array.isArray(value)) return list.has(keyword) ? value.map(at) : value;
    if (named.has(keyword) && isRecord(value)) {
      return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, at(child, name)]));
    }
    return one.has(keyword) ? at(value) : value;
  };
  return Object.fromEntries(Object.entries(schema).map(([keyword, value]) => [keyword, changed(keyword, value)]));
}

/** Visits each direct subschema. */
export function forEachSubschema(schema: JsonSchema, visit: Visit<void>): void {
  mapSubschemas(schema, visit);
}
