import { isRecord, type JsonSchema } from '@class2mcp/core/internal';
import { ANNOTATIONS, listOf } from './keyword-values.js';

// These only give addresses for references, so they are dropped once those are resolved.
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

const ANNOTATION_TYPES = Object.entries({
  $comment: 'string',
  contentEncoding: 'string',
  contentMediaType: 'string',
  deprecated: 'boolean',
  readOnly: 'boolean',
  writeOnly: 'boolean',
});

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
  // The metaschema allows no name twice in these, and only these types for the annotations.
  for (const keyword of ['required', 'type']) {
    if (Array.isArray(schema[keyword])) schema[keyword] = [...new Set(schema[keyword])];
  }
  for (const [keyword, type] of ANNOTATION_TYPES) {
    if (keyword in schema && typeof schema[keyword] !== type) delete schema[keyword];
  }
  // The validator's own `url` refuses localhost and private addresses.
  if (schema.format === 'url') schema.format = 'uri';
  return schema;
}
