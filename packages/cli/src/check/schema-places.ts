import { followReference, forEachSubschema, isRecord, type JsonSchema } from '@class2mcp/core/internal';
import { propertyStep } from './compatibility/difference.js';
import { listOf } from './compatibility/variants.js';

export interface SchemaPlace {
  /** Such as `lines[].sku`. Empty for the root. */
  path: string;
  /** The property's name, where the place is one. */
  name?: string;
  schema: JsonSchema;
}

/** Every schema inside `root`, nearest first, and a recursive type once. */
export function placesIn(root: JsonSchema): SchemaPlace[] {
  const places: SchemaPlace[] = [];
  const seen = new Set<unknown>();
  const add = (schema: unknown, path: string, name?: string): void => {
    if (schema === true) places.push({ path, name, schema: {} });
    else if (isRecord(schema)) places.push({ path, name, schema });
  };
  add(root, '');
  for (const { path, schema } of places) {
    const isClosedTuple = Number(schema.maxItems) <= listOf(schema.prefixItems).length;
    forEachSubschema(schema, (child, keyword, key) => {
      if (keyword === 'properties') add(child, (path + propertyStep(String(key))).replace(/^\./, ''), String(key));
      else if (/^(any|one|all)Of$/.test(keyword)) add(child, path);
      else if (keyword === 'prefixItems') add(child, `${path}[${key}]`);
      else if (keyword === 'items' && !isClosedTuple) add(child, `${path}[]`);
      else if (keyword === 'additionalProperties' && child !== true) add(child, path ? `${path}.*` : '*');
    });
    const target = typeof schema.$ref === 'string' ? followReference(root, schema.$ref) : root;
    if (target !== root && !seen.has(target)) add(target, path);
    seen.add(target);
  }
  return places;
}
