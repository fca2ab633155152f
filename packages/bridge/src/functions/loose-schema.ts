import { type JsonSchema, toPortable } from '@class2mcp/core/internal';
import type { CompiledSchema } from '../schema/compile.js';
import { flattenObject } from '../schema/flatten.js';
import { propertiesOf } from '../schema/keyword-values.js';
import { withNotes } from './notes.js';
import { ROOT_COMBINATORS } from './rules.js';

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
  const whole = withNotes({ ...schema, type: 'object', properties: propertiesOf(schema) }, rest);
  return toPortable(whole, { keepTypeLists: true });
}
