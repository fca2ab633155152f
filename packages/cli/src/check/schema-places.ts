import { isRecord, type JsonSchema } from '@class2mcp/core/internal';
import { propertyStep } from './compatibility/difference.js';
import { listOf, resolveReference } from './compatibility/variants.js';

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
    for (const [name, property] of Object.entries(isRecord(schema.properties) ? schema.properties : {})) {
      add(property, (path + propertyStep(name)).replace(/^\./, ''), name);
    }
    for (const member of [schema.anyOf, schema.oneOf, schema.allOf].flatMap(listOf)) add(member, path);
    const tuple = listOf(schema.prefixItems);
    tuple.forEach((item, index) => add(item, `${path}[${index}]`));
    if (!(Number(schema.maxItems) <= tuple.length)) add(schema.items, `${path}[]`);
    if (isRecord(schema.additionalProperties)) add(schema.additionalProperties, path ? `${path}.*` : '*');
    const target = typeof schema.$ref === 'string' ? resolveReference(root, schema.$ref) : root;
    if (target !== root && !seen.has(target)) add(target, path);
    seen.add(target);
  }
  return places;
}
