import type { ToolEntry } from '../../catalog/catalog.js';
import type { JsonSchema } from '../../api/json.js';
import type { Shape, TypeTable } from '../../catalog/shape.js';
import { createChecker } from '../../schema/checker.js';
import { outlineOf } from '../../schema/outline.js';
import { toObjectRoot } from '../../schema/portable.js';
import { schemaOfShape } from '../../schema/publish.js';
import { repair } from '../../schema/repair.js';
import { lazy } from '../awaitable.js';
import type { OwnSchema } from '../own-schema.js';
import { type Bind, refusal } from './binder.js';

/** What a tool with its own `input` publishes. Where the library writes no JSON Schema, the parameter's type stands in. */
export function publishInput(input: OwnSchema, entry: ToolEntry, types: TypeTable): JsonSchema {
  const declared = (entry.parameters.find(({ from }) => from === 'input') as { shape?: Shape } | undefined)?.shape;
  const schema = input.json() ?? (declared && declared.kind !== 'any' && schemaOfShape(declared, types, 'input'));
  if (!schema) {
    throw input.problem(
      'comes from a library that does not write JSON Schema, and the parameter has no type to publish.',
      "Type the method's parameter, or use a schema that implements Standard JSON Schema (zod 4.2 and later does).",
    );
  }
  const root = input.isStandard ? toObjectRoot(schema) : schema;
  if (root?.type === 'object') return root;
  throw input.problem('does not describe an object.', 'Arguments are always an object: give it the type "object".');
}

export async function bindOwnInput(input: OwnSchema, entry: ToolEntry, published: () => JsonSchema): Promise<Bind> {
  const parse = await input.parser();
  const mender = lazy(() => {
    const { shape, types } = outlineOf(input.json() ?? published());
    const checker = createChecker(types);
    return (args: unknown) => repair(checker, shape, args) as Record<string, unknown>;
  });
  return async (args) => {
    let json = args;
    let parsed = await parse(json);
    if (parsed.issues) {
      json = mender()(args);
      if (json !== args) parsed = await parse(json);
    }
    if (parsed.issues) throw refusal(entry, parsed.issues);
    const { value } = parsed;
    return { json, values: entry.parameters.map(({ from }) => (from === 'input' ? value : undefined)) };
  };
}
