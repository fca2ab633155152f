import { isDeepStrictEqual } from 'node:util';
import { isRecord, type JsonSchema } from '@class2mcp/core/internal';
import type { CompiledSchema } from './compile.js';
import { ANNOTATIONS, listOf, propertiesOf, requiredOf, type Schema, typesOf } from './keywords.js';

/** A schema as one set of keywords. It admits all that the schema does; `rest` is what it leaves unsaid. */
export interface Flat {
  schema: JsonSchema;
  rest: [keyword: string, value: unknown][];
}

const both = (a: Schema, b: Schema): Schema => (isDeepStrictEqual(a, b) ? a : { allOf: [a, b] });

function commonTypes(a: string[], b: string[]): string | string[] | undefined {
  const fits = (type: string, other: string[]): boolean =>
    other.includes(type) || (type === 'integer' && other.includes('number'));
  const types = [...new Set([...a.filter((type) => fits(type, b)), ...b.filter((type) => fits(type, a))])];
  return types.length > 1 ? types : types[0];
}

function mergeInto(flat: Flat, part: JsonSchema): void {
  const { schema } = flat;
  for (const [keyword, value] of Object.entries(part)) {
    if (keyword === '$ref' || keyword === 'allOf' || keyword === '$defs') continue;
    if (!Object.hasOwn(schema, keyword)) schema[keyword] = value;
    else if (keyword === 'required') schema.required = [...new Set([...requiredOf(schema), ...requiredOf(part)])];
    else if (keyword === 'type') schema.type = commonTypes(typesOf(schema), typesOf(part)) ?? schema.type;
    else if (keyword === 'items') schema.items = both(schema.items as Schema, value as Schema);
    else if (keyword === 'properties') {
      const merged = new Map(Object.entries(propertiesOf(schema)));
      for (const [key, child] of Object.entries(propertiesOf(part))) {
        merged.set(key, merged.has(key) ? both(merged.get(key)!, child) : child);
      }
      schema.properties = Object.fromEntries(merged);
    } else if (!ANNOTATIONS.has(keyword) && !isDeepStrictEqual(schema[keyword], value)) {
      flat.rest.push([keyword, value]);
    }
  }
}

/** Merges a schema's `$ref` and `allOf` into it, one level deep. */
export function flatten(compiled: CompiledSchema, source: Schema): Flat {
  const flat: Flat = { schema: {}, rest: [] };
  (function add(part: Schema): void {
    if (part === false) flat.rest.push(['not', {}]);
    if (!isRecord(part)) return;
    mergeInto(flat, part);
    if (typeof part.$ref === 'string') add(compiled.resolve(part.$ref));
    listOf(part.allOf).forEach(add);
  })(source);
  return flat;
}

const CHOICES = ['anyOf', 'oneOf', 'if', 'then', 'else', 'dependentSchemas'];

/** As `flatten`, for an object. A property that only some of its alternatives have becomes an optional one. */
export function flattenObject(compiled: CompiledSchema, source: Schema): Flat {
  const { schema, rest } = flatten(compiled, source);
  for (const keyword of CHOICES.filter((choice) => choice in schema)) {
    rest.push([keyword, schema[keyword]]);
    delete schema[keyword];
  }
  const own = propertiesOf(schema);
  const variants = new Map<string, Schema[]>();
  const required = new Set(requiredOf(schema));
  for (const [keyword, value] of rest.filter(([choice]) => CHOICES.includes(choice) && choice !== 'if')) {
    const sources = keyword === 'dependentSchemas' ? Object.values(value as object) : [value].flat();
    const branches = (sources as Schema[])
      .map((branch) => flattenObject(compiled, branch).schema)
      .filter((branch) => branch.type === undefined || typesOf(branch).includes('object'));
    for (const [key, child] of branches.flatMap((branch) => Object.entries(propertiesOf(branch)))) {
      const known = variants.get(key) ?? [];
      if (!known.some((one) => isDeepStrictEqual(one, child))) variants.set(key, [...known, child]);
    }
    for (const key of keyword.endsWith('Of') ? requiredOf(branches[0] ?? {}) : []) {
      if (branches.every((branch) => requiredOf(branch).includes(key))) required.add(key);
    }
  }
  const added = [...variants]
    .filter(([key]) => !Object.hasOwn(own, key))
    .map(([key, found]) => [key, found.length > 1 ? { anyOf: found } : found[0]]);
  if (added.length > 0) schema.properties = { ...own, ...Object.fromEntries(added) };
  if (required.size > 0) schema.required = [...required];
  return { schema, rest };
}
