import { isRecord, type JsonSchema, type Subschema } from '@class2mcp/core/internal';
import type { CompiledSchema } from '../schema/compile.js';
import { listOf, propertiesOf } from '../schema/keyword-values.js';

/** The subschemas that describe this value: of a union, the first branch that matches. */
export function facetsOf(compiled: CompiledSchema, sources: Subschema[], value: unknown): JsonSchema[] {
  const facets = new Set<JsonSchema>();
  const matches = (branch: Subschema): boolean => compiled.admits(value, branch);
  function add(schema: unknown): void {
    if (!isRecord(schema) || facets.has(schema)) return;
    facets.add(schema);
    if (typeof schema.$ref === 'string') add(compiled.resolve(schema.$ref));
    listOf(schema.allOf).forEach(add);
    add(listOf(schema.anyOf).find(matches));
    add(listOf(schema.oneOf).find(matches));
    if (schema.if !== undefined) add(matches(schema.if as Subschema) ? schema.then : schema.else);
    for (const [key, dependent] of Object.entries(schema.dependentSchemas ?? {})) {
      if (isRecord(value) && Object.hasOwn(value, key)) add(dependent);
    }
  }
  sources.forEach(add);
  return [...facets];
}

/** The schemas that these give to one property or item. */
export function schemasAt(facets: JsonSchema[], key: string | number): Subschema[] {
  return facets.flatMap((facet): Subschema[] => {
    if (typeof key === 'number') return [listOf(facet.prefixItems)[key] ?? (facet.items as Subschema) ?? true];
    const found = Object.entries((facet.patternProperties ?? {}) as Record<string, Subschema>)
      .filter(([pattern]) => new RegExp(pattern, 'u').test(key))
      .map(([, schema]) => schema);
    if (Object.hasOwn(propertiesOf(facet), key)) found.unshift(propertiesOf(facet)[key]!);
    return found.length > 0 ? found : [(facet.additionalProperties as Subschema) ?? true];
  });
}
