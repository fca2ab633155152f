import { isRecord, type JsonSchema, type Subschema } from '@class2mcp/core/internal';
import type { CompiledSchema } from '../schema/compile.js';
import { flatten } from '../schema/flatten.js';
import { MAX_DEPTH, setOwn } from '../schema/json-value.js';
import { listOf, mapValues, propertiesOf } from '../schema/keyword-values.js';
import { facetsOf, schemasAt } from './facets.js';
import { reviveText, textOf } from './scalars.js';

/** A schema's default, if it has one that it admits itself. */
export function defaultOf(compiled: CompiledSchema, source: Subschema): unknown {
  const value = flatten(compiled, source).schema.default;
  return value !== undefined && compiled.admits(value, source) ? value : undefined;
}

/** Makes the empty instance for an object that these schemas describe. */
export type Instantiate = (facets: JsonSchema[], key: string | number | undefined) => object;

/** Turns valid JSON into instances, `Date`s and bytes, with defaults filled in. */
export function revive(compiled: CompiledSchema, schema: Subschema, json: unknown, instantiate: Instantiate): unknown {
  // In a recursive schema, a default may ask for itself.
  const filling = new Set<Subschema>();

  function fillDefaults(target: object, value: JsonSchema, sources: Subschema[], facets: JsonSchema[]): void {
    let filled = value;
    for (const [key, child] of facets.flatMap((facet) => Object.entries(propertiesOf(facet)))) {
      if (Object.hasOwn(filled, key) || filling.has(child)) continue;
      const fallback = defaultOf(compiled, child);
      if (fallback === undefined) continue;
      // One that suits its property may still break the object: a `oneOf`, a `dependentRequired`.
      const candidate = { ...filled, [key]: fallback };
      if (!sources.every((source) => compiled.admits(candidate, source))) continue;
      filled = candidate;
      filling.add(child);
      setOwn(target, key, convert(schemasAt(facets, key), fallback, key));
      filling.delete(child);
    }
  }

  function convert(sources: Subschema[], value: unknown, key?: string | number): unknown {
    if (value === null || (typeof value !== 'object' && typeof value !== 'string')) return value;
    const facets = facetsOf(compiled, sources, value);
    if (typeof value === 'string') return reviveText(value, facets);
    if (Array.isArray(value)) return value.map((item, i) => convert(schemasAt(facets, i), item, key ?? i));
    const target = instantiate(facets, key);
    for (const [name, child] of Object.entries(value)) {
      setOwn(target, name, convert(schemasAt(facets, name), child, name));
    }
    fillDefaults(target, value as JsonSchema, sources, facets);
    return target;
  }
  return convert([schema], json);
}

/** All that may describe a value which is not JSON yet, and so cannot choose among branches. */
function alternativesOf(compiled: CompiledSchema, sources: Subschema[]): JsonSchema[] {
  const found = new Set<JsonSchema>();
  function add(schema: unknown): void {
    if (!isRecord(schema) || found.has(schema)) return;
    found.add(schema);
    if (typeof schema.$ref === 'string') add(compiled.resolve(schema.$ref));
    [schema.allOf, schema.anyOf, schema.oneOf, [schema.then, schema.else]].flatMap(listOf).forEach(add);
  }
  sources.forEach(add);
  return [...found];
}

/** The way back: each `Date` and each run of bytes as the text that its schema takes. */
export function plainOf(compiled: CompiledSchema, sources: Subschema[], value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) throw new TypeError(`The value is nested over ${MAX_DEPTH} levels deep, or holds itself.`);
  if (value instanceof Date || value instanceof Uint8Array) {
    const typed = sources.filter((source) => source !== true);
    return textOf(value, (text) => typed.length === 0 || typed.some((source) => compiled.admits(text, source)));
  }
  const facets = alternativesOf(compiled, sources);
  const below = (child: unknown, key: string | number): unknown =>
    plainOf(compiled, schemasAt(facets, key), child, depth + 1);
  if (Array.isArray(value)) return value.map(below);
  const isData = depth === 0 || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  return isData ? mapValues(value as JsonSchema, below) : value;
}
