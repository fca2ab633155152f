import { isRecord, type JsonSchema } from '@class2mcp/core/internal';
import { ANNOTATIONS, listOf } from './subschemas.js';

// What these say is spent once references are resolved.
const ADDRESSING = new Set([
  '$anchor',
  '$defs',
  '$dynamicAnchor',
  '$id',
  '$recursiveAnchor',
  '$schema',
  '$vocabulary',
  'definitions',
]);

/** Before 2019-09, what stood beside a `$ref` did not count. */
export const ignoresRefSiblings = (root: JsonSchema): boolean => /draft-0\d/.test(String(root.$schema));

/** One schema's own keywords in their 2020-12 spelling, from draft-07, draft-04 or OpenAPI 3.0. */
export function upgrade(source: JsonSchema, refStandsAlone: boolean): JsonSchema {
  const alone = refStandsAlone && source.$ref !== undefined;
  const { additionalItems, dependencies, nullable, $recursiveRef, ...schema } = Object.fromEntries(
    Object.entries(source).filter(([keyword, value]) => {
      // Servers in Go and Python write an absent keyword as null.
      if (value === null && keyword !== 'const' && keyword !== 'default') return false;
      // The validator would take `__absolute_ref__` and its like for notes of its own.
      if (ADDRESSING.has(keyword) || keyword.startsWith('__')) return false;
      return !alone || keyword === '$ref' || ANNOTATIONS.has(keyword);
    }),
  );
  if (Array.isArray(schema.items)) {
    if (schema.items.length > 0) schema.prefixItems = schema.items;
    if (additionalItems === undefined) delete schema.items;
    else schema.items = additionalItems;
  }
  for (const [name, needs] of Object.entries(isRecord(dependencies) ? dependencies : {})) {
    const keyword = Array.isArray(needs) ? 'dependentRequired' : 'dependentSchemas';
    schema[keyword] = { ...(schema[keyword] as object), [name]: needs };
  }
  for (const [exclusive, inclusive] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (schema[exclusive] === true && inclusive in schema) {
      schema[exclusive] = schema[inclusive];
      delete schema[inclusive];
    } else if (typeof schema[exclusive] === 'boolean') delete schema[exclusive];
  }
  if (nullable === true && schema.type) schema.type = [...new Set([schema.type, 'null'].flat())];
  if ($recursiveRef !== undefined) schema.$ref ??= $recursiveRef;
  if (schema.examples !== undefined && listOf(schema.examples).length === 0) delete schema.examples;
  // The validator's own `url` refuses localhost and private addresses.
  if (schema.format === 'url') schema.format = 'uri';
  return schema;
}
