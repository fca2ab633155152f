import { isRecord, type JsonSchema, mapSubschemas, repairerOf, withinTimeLimit } from '@class2mcp/core/internal';
import type { CompiledSchema } from '../schema/compile.js';
import { flatten, flattenObject } from '../schema/flatten.js';

type Repair = (value: unknown) => unknown;

const repairers = new WeakMap<CompiledSchema, Repair>();

/** Core's repair reads the types of one schema at a time, so each `allOf` is merged for it. */
function merged(compiled: CompiledSchema, source: JsonSchema): JsonSchema {
  const schema = mapSubschemas(source, (child) => (isRecord(child) ? merged(compiled, child) : child));
  return schema.allOf ? flatten(compiled, schema).schema : schema;
}

function build(compiled: CompiledSchema): Repair {
  const { schema } = flattenObject(compiled, compiled.root);
  return repairerOf(merged(compiled, { ...schema, type: 'object', $defs: compiled.root.$defs }));
}

/** The arguments with a model's slips put right, as a served class's are. The same object if there are none. */
export function repairArguments(compiled: CompiledSchema, args: Record<string, unknown>): Record<string, unknown> {
  try {
    // The schema is another server's, and its references may multiply.
    return withinTimeLimit(() => {
      if (!repairers.has(compiled)) repairers.set(compiled, build(compiled));
      return repairers.get(compiled)!(args) as Record<string, unknown>;
    });
  } catch {
    if (!repairers.has(compiled)) repairers.set(compiled, (value) => value);
    return args;
  }
}
