import { isDeepStrictEqual } from 'node:util';
import { isRecord, type JsonSchema, type Subschema } from '@class2mcp/core/internal';
import type { CompiledSchema } from './compile.js';
import { ANNOTATIONS, listOf, propertiesOf, requiredOf, typesOf } from './keyword-values.js';

/** A schema as one set of keywords. It admits all that the schema does; `rest` is what it leaves unsaid. */
export interface Flat {
  schema: JsonSchema;
  rest: [keyword: string, value: unknown][];
}

/** Schemas by their JSON, so that equal ones count once. */
type Distinct = Map<string, Subschema>;

function collect(into: Map<string, Distinct>, key: string, schema: Subschema): void {
  into.set(key, (into.get(key) ?? new Map<string, Subschema>()).set(JSON.stringify(schema), schema));
}

function joined(keyword: 'allOf' | 'anyOf', found: Map<string, Distinct>): Record<string, Subschema> {
  const join = (schemas: Subschema[]): Subschema => (schemas.length > 1 ? { [keyword]: schemas } : schemas[0]!);
  return Object.fromEntries(Array.from(found, ([key, distinct]) => [key, join([...distinct.values()])]));
}

function commonTypes(a: string[], b: string[]): string | string[] | undefined {
  const fits = (type: string, other: string[]): boolean =>
    other.includes(type) || (type === 'integer' && other.includes('number'));
  const types = [...new Set([...a.filter((type) => fits(type, b)), ...b.filter((type) => fits(type, a))])];
  return types.length > 1 ? types : types[0];
}

const JOINED = new Set(['properties', 'required', 'items']);

function merge(parts: JsonSchema[]): Flat {
  const { schema, rest }: Flat = { schema: {}, rest: [] };
  for (const [keyword, value] of parts.flatMap((part) => Object.entries(part))) {
    if (keyword === '$ref' || keyword === 'allOf' || keyword === '$defs') continue;
    if (!Object.hasOwn(schema, keyword)) schema[keyword] = value;
    else if (keyword === 'type') schema.type = commonTypes(typesOf(schema), typesOf({ type: value })) ?? schema.type;
    else if (!JOINED.has(keyword) && !ANNOTATIONS.has(keyword) && !isDeepStrictEqual(schema[keyword], value)) {
      rest.push([keyword, value]);
    }
  }
  if (parts.length === 1) return { schema, rest };
  const [properties, items] = [new Map<string, Distinct>(), new Map<string, Distinct>()];
  for (const part of parts) {
    for (const [key, child] of Object.entries(propertiesOf(part))) collect(properties, key, child);
    if (part.items !== undefined) collect(items, 'items', part.items as Subschema);
  }
  if (schema.properties) schema.properties = joined('allOf', properties);
  if (schema.required) schema.required = [...new Set(parts.flatMap(requiredOf))];
  return { schema: { ...schema, ...joined('allOf', items) }, rest };
}

/** Merges a schema's `$ref` and `allOf` into it, one level deep. */
export function flatten(compiled: CompiledSchema, source: Subschema): Flat {
  const parts = new Set<JsonSchema>();
  (function add(part: Subschema): void {
    if (part === false) parts.add({ not: {} });
    if (!isRecord(part) || parts.has(part)) return;
    parts.add(part);
    if (typeof part.$ref === 'string') add(compiled.resolve(part.$ref));
    listOf(part.allOf).forEach(add);
  })(source);
  return merge([...parts]);
}

const CHOICES = ['anyOf', 'oneOf', 'if', 'then', 'else', 'dependentSchemas'];

/** As `flatten`, for an object. A property that only some of its alternatives have becomes an optional one. */
export function flattenObject(compiled: CompiledSchema, source: Subschema): Flat {
  const { schema, rest } = flatten(compiled, source);
  for (const keyword of CHOICES.filter((choice) => choice in schema)) {
    rest.push([keyword, schema[keyword]]);
    delete schema[keyword];
  }
  const own = propertiesOf(schema);
  const variants = new Map<string, Distinct>();
  const required = new Set(requiredOf(schema));
  for (const [keyword, value] of rest.filter(([choice]) => CHOICES.includes(choice) && choice !== 'if')) {
    const sources = keyword === 'dependentSchemas' ? Object.values(value as object) : [value].flat();
    const branches = (sources as Subschema[])
      .map((branch) => flattenObject(compiled, branch).schema)
      .filter((branch) => branch.type === undefined || typesOf(branch).includes('object'));
    for (const [key, child] of branches.flatMap((branch) => Object.entries(propertiesOf(branch)))) {
      if (!Object.hasOwn(own, key)) collect(variants, key, child);
    }
    for (const key of keyword.endsWith('Of') ? requiredOf(branches[0] ?? {}) : []) {
      if (branches.every((branch) => requiredOf(branch).includes(key))) required.add(key);
    }
  }
  if (variants.size > 0) schema.properties = { ...own, ...joined('anyOf', variants) };
  if (required.size > 0) schema.required = [...required];
  return { schema, rest };
}
