import { isRecord, type JsonSchema } from '@class2mcp/core/internal';
import type { CompiledSchema } from '../schema/compile.js';
import { flattenObject } from '../schema/flatten.js';
import { mapSubschemas, propertiesOf, type Schema, typesOf } from '../schema/subschemas.js';
import { withNotes } from './notes.js';
import { ROOT_COMBINATORS } from './rules.js';

function portable(source: JsonSchema): JsonSchema {
  const schema = mapSubschemas(source, (child, _step, keyword): Schema => {
    if (isRecord(child)) return portable(child);
    return keyword === 'additionalProperties' ? child : child ? {} : { not: {} };
  });
  if (typesOf(schema).includes('array')) schema.items ??= {};
  return schema;
}

/** The schema outside strict mode: whole, but for a root that is one object with `properties`. */
export function looseSchema(compiled: CompiledSchema): JsonSchema {
  const { root } = compiled;
  const combines = ROOT_COMBINATORS.some((keyword) => keyword in root);
  const { schema, rest } = combines ? flattenObject(compiled, root) : { schema: { ...root }, rest: [] };
  for (const keyword of ROOT_COMBINATORS.filter((one) => one in schema)) {
    rest.push([keyword, schema[keyword]]);
    delete schema[keyword];
  }
  if (root.$defs) schema.$defs = root.$defs;
  return portable(withNotes({ ...schema, type: 'object', properties: propertiesOf(schema) }, rest));
}
