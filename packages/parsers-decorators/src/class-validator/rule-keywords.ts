import type { JsonSchema } from '@class2mcp/core';
import { type Rule, withKeywords } from '@class2mcp/core/internal/describe';
import { isCount, STRING_RULES, type Translate } from './string-rules.js';

const isScalar = (value: unknown): boolean =>
  value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);

/** The library compares by identity, so only scalars and `null` can ever match. */
const scalars = (values: unknown): unknown[] => (Array.isArray(values) ? [...new Set(values.filter(isScalar))] : []);

const oneOf: Translate = (values) => (scalars(values).length > 0 ? { enum: scalars(values) } : undefined);
const noneOf: Translate = (values) => (scalars(values).length > 0 ? { not: { enum: scalars(values) } } : undefined);

const bound =
  (keyword: string, is: (value: unknown) => boolean = Number.isFinite): Translate =>
  (limit) =>
    is(limit) ? { [keyword]: limit } : undefined;

/** A numeric enum's object also maps each number back to its name. */
function enumValues(entity: unknown): unknown[] {
  const members = Object(entity) as Record<string, unknown>;
  const isReverse = ([key, value]: [string, unknown]): boolean =>
    typeof value === 'string' && typeof members[value] === 'number' && String(members[value]) === key;
  return Object.entries(members).flatMap((entry) => (isReverse(entry) ? [] : [entry[1]]));
}

/** By the JSON type that each rule demands. */
const RULES: Record<string, Record<string, Translate>> = {
  string: STRING_RULES,
  boolean: { isBoolean: () => ({}) },
  integer: { isInt: () => ({}) },
  number: {
    isNumber: () => ({}),
    min: bound('minimum'),
    max: bound('maximum'),
    isPositive: () => ({ exclusiveMinimum: 0 }),
    isNegative: () => ({ exclusiveMaximum: 0 }),
    isDivisibleBy: bound('multipleOf', (divisor) => isCount(divisor) && divisor > 0),
  },
  array: {
    isArray: () => ({}),
    arrayNotEmpty: () => ({ minItems: 1 }),
    arrayMinSize: bound('minItems', isCount),
    arrayMaxSize: bound('maxItems', isCount),
    arrayContains: (values) => {
      const each = scalars(values).map((value) => ({ contains: { const: value } }));
      return each.length > 1 ? { allOf: each } : each[0];
    },
    arrayNotContains: (values) => noneOf(values) && { items: noneOf(values) },
  },
  any: {
    equals: (value) => oneOf([value]),
    notEquals: (value) => noneOf([value]),
    isIn: oneOf,
    isNotIn: noneOf,
    isEnum: (entity) => oneOf(enumValues(entity)),
  },
};

/** The rules that take several types, with what they say of one. */
const PARTIAL_RULES = new Map<string, [type: RegExp, JsonSchema]>([
  ['isNotEmpty', [/string/, { minLength: 1 }]],
  ['isEmpty', [/string/, { maxLength: 0 }]],
  ['isLatitude', [/number|integer/, { minimum: -90, maximum: 90 }]],
  ['isLongitude', [/number|integer/, { minimum: -180, maximum: 180 }]],
]);

export const membersOf = (schema: JsonSchema): JsonSchema[] => (schema.anyOf as JsonSchema[] | undefined) ?? [schema];

/** What a property's own type says of the items of its arrays. */
export function itemsOf(schema: JsonSchema): JsonSchema {
  return { anyOf: membersOf(schema).flatMap(({ items }) => (items ? membersOf(items as JsonSchema) : [])) };
}

function translate(
  { name = '', args }: Rule,
  declared: JsonSchema,
): { type: string; keywords?: JsonSchema } | undefined {
  const [about, keywords] = PARTIAL_RULES.get(name) ?? [];
  if (about) {
    const isDeclared = membersOf(declared).some(({ type }) => about.test(String(type)));
    return isDeclared ? { type: 'any', keywords } : undefined;
  }
  if (name === 'arrayUnique') {
    // Two objects, or two dates, are never identical, however alike they are.
    const isScalarType = ({ type, format }: JsonSchema): boolean =>
      !format && ['string', 'number', 'integer', 'boolean'].includes(type as string);
    return { type: 'array', keywords: membersOf(itemsOf(declared)).every(isScalarType) ? { uniqueItems: true } : {} };
  }
  const [type, table] = Object.entries(RULES).find(([, rules]) => Object.hasOwn(rules, name)) ?? [];
  return type === undefined ? undefined : { type, keywords: table![name]!(...args) };
}

/** The `type` that narrows the declared one to what the rules demand, if it needs narrowing and can be narrowed. */
function narrowedType(demanded: Set<string>, declared: JsonSchema, keepsNull: boolean): JsonSchema {
  if (demanded.has('integer')) demanded.delete('number');
  const [type, ...others] = demanded;
  if (type === undefined || others.length > 0) return {};
  const types = membersOf(declared).map((member) => member.type);
  const isExact = (own: unknown): boolean =>
    own === type || (type === 'number' && own === 'integer') || (keepsNull && own === 'null');
  const admits = (own: unknown): boolean =>
    own === undefined || own === type || (type === 'integer' && own === 'number');
  if (types.every(isExact) || !types.some(admits)) return {};
  return { type: keepsNull && types.includes('null') ? [type, 'null'] : type };
}

/** The keywords for these rules on one value of the declared type. */
export function keywordsOf(rules: Rule[], declared: JsonSchema, keepsNull: boolean): JsonSchema {
  const found = rules.flatMap((rule) => translate(rule, declared) ?? []);
  const demanded = new Set(found.map(({ type }) => type).filter((type) => type !== 'any'));
  const keywords = found.reduce<JsonSchema>((schema, one) => withKeywords(schema, one.keywords), {});
  if (keepsNull && Array.isArray(keywords.enum) && membersOf(declared).some(({ type }) => type === 'null')) {
    keywords.enum = [...new Set([...keywords.enum, null])];
  } else if (Array.isArray(keywords.enum) && !membersOf(declared).some(({ type }) => type === 'null' || !type)) {
    // The type does not take the `null` that the rule lists.
    keywords.enum = keywords.enum.filter((value) => value !== null);
  }
  return { ...narrowedType(demanded, declared, keepsNull), ...keywords };
}
