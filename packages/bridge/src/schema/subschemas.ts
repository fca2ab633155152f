import { isRecord, type JsonSchema } from '@class2mcp/core/internal';

export type Schema = JsonSchema | boolean;

const ONE = new Set([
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
]);
const LIST = new Set(['allOf', 'anyOf', 'oneOf', 'prefixItems', 'items']);
const MAP = new Set(['$defs', 'definitions', 'dependencies', 'dependentSchemas', 'patternProperties', 'properties']);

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

export const isSchema = (value: unknown): value is Schema => typeof value === 'boolean' || isRecord(value);
export const listOf = (value: unknown): Schema[] => (Array.isArray(value) ? value : []);
export const propertiesOf = (schema: JsonSchema): Record<string, Schema> =>
  (schema.properties ?? {}) as Record<string, Schema>;
export const requiredOf = (schema: JsonSchema): string[] => (schema.required ?? []) as string[];
export const typesOf = (schema: JsonSchema): string[] => [schema.type ?? []].flat() as string[];

export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

/** A copy with each direct subschema replaced. `step` is the JSON pointer from the schema to the subschema. */
export function mapSubschemas(
  schema: JsonSchema,
  change: (child: Schema, step: string, keyword: string) => Schema,
): JsonSchema {
  return mapValues(schema, (value, keyword) => {
    const at = (child: unknown, step: string): unknown => (isSchema(child) ? change(child, step, keyword) : child);
    if (Array.isArray(value)) return LIST.has(keyword) ? value.map((one, i) => at(one, `/${keyword}/${i}`)) : value;
    if (MAP.has(keyword) && isRecord(value)) return mapValues(value, (one, key) => at(one, `/${keyword}/${key}`));
    return ONE.has(keyword) ? at(value, `/${keyword}`) : value;
  });
}

export function forEachSubschema(schema: JsonSchema, visit: (child: Schema, keyword: string) => void): void {
  mapSubschemas(schema, (child, _step, keyword) => {
    visit(child, keyword);
    return child;
  });
}

type Rule = [expected: string, holds: (value: unknown) => boolean];

const TYPES: unknown[] = ['array', 'boolean', 'integer', 'null', 'number', 'object', 'string'];
const isText = (value: unknown): boolean => typeof value === 'string';
const isNames = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isSchemas = (value: unknown): boolean => Array.isArray(value) && value.length > 0 && value.every(isSchema);
const isMapOf = (holds: Rule[1]) => (value: unknown) => isRecord(value) && Object.values(value).every(holds);
const isType = (value: unknown): boolean =>
  Array.isArray(value) ? value.length > 0 && value.every((one) => TYPES.includes(one)) : TYPES.includes(value);
const each = (keywords: Iterable<string>, ...rule: Rule): [string, Rule][] => [...keywords].map((key) => [key, rule]);

const RULES = new Map<string, Rule>([
  ...each(ONE, 'a schema', isSchema),
  ...each(['allOf', 'anyOf', 'oneOf', 'prefixItems'], 'a list of schemas', isSchemas),
  ...each(MAP, 'an object of schemas', isMapOf(isSchema)),
  ...each(['type'], `one or more of ${TYPES.join(', ')}`, isType),
  ...each(['$ref', '$dynamicRef', 'pattern', 'format', 'title', 'description'], 'a string', isText),
  ...each(['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'], 'a number', Number.isFinite),
  ...each(['multipleOf'], 'a number above zero', (value) => typeof value === 'number' && value > 0),
  ...each(
    ['Length', 'Items', 'Properties', 'Contains'].flatMap((what) => [`min${what}`, `max${what}`]),
    'a whole number, zero or more',
    (value) => Number.isInteger(value) && (value as number) >= 0,
  ),
  ...each(['uniqueItems'], 'true or false', (value) => typeof value === 'boolean'),
  ...each(['enum'], 'a list', Array.isArray),
  ...each(['required'], 'a list of names', isNames),
  ...each(['dependentRequired'], 'an object of lists of names', isMapOf(isNames)),
]);

/** What the 2020-12 metaschema has against this schema's own keywords. The validator checks none of it. */
export function keywordFault(schema: JsonSchema): string | undefined {
  for (const [keyword, value] of Object.entries(schema)) {
    const rule = RULES.get(keyword);
    if (rule && !rule[1](value)) return `"${keyword}" must be ${rule[0]}, not ${JSON.stringify(value).slice(0, 60)}`;
  }
  return undefined;
}
