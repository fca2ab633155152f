import { isRecord, type JsonSchema } from '../api/json.js';

const KEYWORDS_OF_TYPE = {
  string: ['minLength', 'maxLength', 'pattern'],
  number: ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
  array: ['items', 'prefixItems', 'minItems', 'maxItems', 'uniqueItems', 'contains', 'minContains', 'maxContains'],
  object: [
    'properties',
    'required',
    'additionalProperties',
    'patternProperties',
    'propertyNames',
    'minProperties',
    'maxProperties',
    'dependentRequired',
    'dependentSchemas',
  ],
};
const TYPE_OF_KEYWORD = new Map(
  Object.entries(KEYWORDS_OF_TYPE).flatMap(([type, keywords]) => keywords.map((keyword) => [keyword, type])),
);
const FOR_EVERY_TYPE = new Set('type format enum const not allOf anyOf oneOf if then else'.split(' '));

/** Parts the keywords that can refuse a value from those that only describe it. */
export function splitKeywords(keywords: JsonSchema = {}): { rules: JsonSchema; notes: JsonSchema } {
  const parts = { rules: {} as JsonSchema, notes: {} as JsonSchema };
  for (const [keyword, value] of Object.entries(keywords)) {
    const isRule = TYPE_OF_KEYWORD.has(keyword) || FOR_EVERY_TYPE.has(keyword);
    if (value !== undefined) parts[isRule ? 'rules' : 'notes'][keyword] = value;
  }
  return parts;
}

function applies(keyword: string, { type }: JsonSchema): boolean {
  const needs = TYPE_OF_KEYWORD.get(keyword);
  return !needs || !type || needs === (type === 'integer' ? 'number' : type);
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Both values of one keyword as one, or `undefined` where that takes an `allOf`. */
function combine(keyword: string, own: unknown, added: unknown): unknown {
  if (keyword === 'format' || same(own, added)) return added;
  if (keyword === 'type') return own === 'number' && added === 'integer' ? added : undefined;
  if (typeof own === 'number' && typeof added === 'number' && /^m(in|ax)/.test(keyword)) {
    return keyword.startsWith('min') ? Math.max(own, added) : Math.min(own, added);
  }
  if (Array.isArray(own) && Array.isArray(added)) {
    if (keyword === 'required' || keyword === 'allOf') return [...new Set([...own, ...added])];
    const common = keyword === 'enum' ? own.filter((value) => added.includes(value)) : [];
    return common.length > 0 ? common : undefined;
  }
  if (keyword === 'additionalProperties' && (own === false || added === true)) return own;
  const isSubschema = keyword === 'items' || keyword === 'additionalProperties';
  return isSubschema && isRecord(own) && isRecord(added) ? withKeywords(own, added) : undefined;
}

function withRules(schema: JsonSchema, rules: JsonSchema): JsonSchema {
  const merged = { ...schema };
  const clashes: JsonSchema[] = [];
  for (const [keyword, added] of Object.entries(rules)) {
    if (!applies(keyword, schema)) continue;
    // Among `items`, a tuple's leading positions would escape the rule.
    const apart = keyword === 'items' && 'prefixItems' in schema;
    const value = apart ? undefined : keyword in schema ? combine(keyword, schema[keyword], added) : added;
    if (value === undefined) clashes.push({ [keyword]: added });
    else merged[keyword] = value;
  }
  if (clashes.length > 0) merged.allOf = [...((merged.allOf as unknown[] | undefined) ?? []), ...clashes];
  return merged;
}

/** Narrows a type's schema. In a union each rule goes to the members that it is about, and none goes to `null`. */
export function withKeywords(schema: JsonSchema, keywords: JsonSchema | undefined): JsonSchema {
  if (!keywords) return schema;
  const { rules, notes } = splitKeywords(keywords);
  if (!Array.isArray(schema.anyOf)) return { ...withRules(schema, rules), ...notes };
  const anyOf = (schema.anyOf as JsonSchema[]).map((one) => (one.type === 'null' ? one : withRules(one, rules)));
  return { ...schema, anyOf, ...notes };
}
