import { isRecord, type JsonSchema } from '@class2mcp/core/internal';
import type { CompiledSchema } from '../schema/compile.js';
import { listOf, propertiesOf, type Schema } from '../schema/subschemas.js';

/** The subschemas that describe this value: of a union, the first branch that matches. */
export function facetsOf(compiled: CompiledSchema, sources: Schema[], value: unknown): JsonSchema[] {
  const facets = new Set<JsonSchema>();
  const matches = (branch: Schema): boolean => compiled.admits(value, branch);
  function add(schema: unknown): void {
    if (!isRecord(schema) || facets.has(schema)) return;
    facets.add(schema);
    if (typeof schema.$ref === 'string') add(compiled.resolve(schema.$ref));
    listOf(schema.allOf).forEach(add);
    add(listOf(schema.anyOf).find(matches));
    add(listOf(schema.oneOf).find(matches));
    if (schema.if !== undefined) add(matches(schema.if as Schema) ? schema.then : schema.else);
    for (const [key, dependent] of Object.entries(schema.dependentSchemas ?? {})) {
      if (isRecord(value) && Object.hasOwn(value, key)) add(dependent);
    }
  }
  sources.forEach(add);
  return [...facets];
}

/** The schemas that these give to one property or item. */
export function schemasAt(facets: JsonSchema[], key: string | number): Schema[] {
  return facets.flatMap((facet): Schema[] => {
    if (typeof key === 'number') return [listOf(facet.prefixItems)[key] ?? (facet.items as Schema) ?? true];
    const found = Object.entries((facet.patternProperties ?? {}) as Record<string, Schema>)
      .filter(([pattern]) => new RegExp(pattern, 'u').test(key))
      .map(([, schema]) => schema);
    if (Object.hasOwn(propertiesOf(facet), key)) found.unshift(propertiesOf(facet)[key]!);
    return found.length > 0 ? found : [(facet.additionalProperties as Schema) ?? true];
  });
}
