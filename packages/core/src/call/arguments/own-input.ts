import { isRecord, type JsonSchema } from '../../api/json.js';
import type { ToolEntry } from '../../catalog/catalog.js';
import type { Shape, TypeTable } from '../../catalog/shape.js';
import { toObjectRoot } from '../../schema/portable.js';
import { schemaOfShape } from '../../schema/publish.js';
import { repairerOf } from '../../schema/repairer.js';
import { lazy } from '../awaitable.js';
import type { ValueOptions } from '../class-facts.js';
import type { OwnSchema } from '../own-schema.js';
import type { Bind } from './binder.js';
import { refusal, refuseLostDigits, timedOut } from './refusal.js';

type Arguments = Record<string, unknown>;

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

/** The arguments less the keys that a closed schema does not list. */
function withoutUnknown(
  args: Arguments,
  { properties, additionalProperties, patternProperties }: JsonSchema,
): Arguments {
  if (additionalProperties !== false || patternProperties) return args;
  const isListed = ([key]: [string, unknown]): boolean => isRecord(properties) && Object.hasOwn(properties, key);
  return Object.fromEntries(Object.entries(args).filter(isListed));
}

export async function bindOwnInput(
  input: OwnSchema,
  entry: ToolEntry,
  published: () => JsonSchema,
  { unknownArguments }: ValueOptions,
): Promise<Bind> {
  const parse = await input.parser();
  const repairer = lazy(() => repairerOf(input.json() ?? published()));
  const bind: Bind = async (given) => {
    const args = unknownArguments === 'ignore' ? withoutUnknown(given, published()) : given;
    refuseLostDigits(entry, args);
    let json = args;
    let parsed = await parse(json);
    if (parsed.issues) {
      json = repairer()(args) as Arguments;
      if (json !== args) parsed = await parse(json);
    }
    if (parsed.issues) throw refusal(entry, parsed.issues);
    const { value } = parsed;
    return { json, values: entry.parameters.map(({ from }) => (from === 'input' ? value : undefined)) };
  };
  return async (args) => {
    try {
      return await bind(args);
    } catch (error) {
      throw timedOut(entry, error);
    }
  };
}
