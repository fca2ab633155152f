import type { StandardSchema } from '../api/decorators/options.js';
import type { JsonSchema } from '../api/json.js';
import { type Issue, pathOf } from './issues.js';
import { toPortable } from './portable.js';
import type { Direction } from './publish.js';
import { BIGINT_PATTERN } from './wire-forms.js';
import { isZod, parseZod } from './zod.js';

export type Parsed = { value: unknown; issues?: undefined } | { issues: Issue[] };

interface StandardResult {
  value?: unknown;
  issues?: readonly { message: string; path?: readonly (PropertyKey | { key: PropertyKey })[] }[];
}

type Converter = Record<Direction, (options: object) => JsonSchema>;

export function isStandardSchema(schema: StandardSchema | JsonSchema): schema is StandardSchema {
  // zod marks the JSON Schemas that it writes as Standard Schemas too, in a property that is not enumerable.
  return '~standard' in schema && !Object.hasOwn(schema, '$schema');
}

export async function parseStandard(schema: StandardSchema, value: unknown): Promise<Parsed> {
  const result = (await (isZod(schema)
    ? parseZod(schema, value)
    : schema['~standard'].validate(value))) as StandardResult;
  if (!result.issues) return { value: result.value };
  const issues = result.issues.map(({ message, path = [] }) => {
    const keys = path.map((part) => (typeof part === 'object' ? part.key : part));
    return { message, path: pathOf(keys.map((key) => (typeof key === 'number' ? key : String(key)))) };
  });
  return { issues };
}

/** zod would otherwise refuse to write a schema that holds a date, a bigint or a transform. */
const ZOD_OPTIONS = {
  unrepresentable: 'any',
  override({
    zodSchema,
    jsonSchema,
  }: {
    zodSchema: { _zod: { def: { type: string } } };
    jsonSchema: JsonSchema;
  }): void {
    const { type } = zodSchema._zod.def;
    if (type === 'date') Object.assign(jsonSchema, { type: 'string', format: 'date-time' });
    if (type === 'bigint') Object.assign(jsonSchema, { type: 'string', pattern: BIGINT_PATTERN });
  },
};

/** What the schema's library writes for it, if that library implements Standard JSON Schema. */
export function jsonSchemaOf(schema: StandardSchema, direction: Direction): JsonSchema | undefined {
  const { vendor, jsonSchema } = schema['~standard'] as { vendor: string; jsonSchema?: Converter };
  const libraryOptions = vendor === 'zod' ? ZOD_OPTIONS : undefined;
  return jsonSchema && toPortable(jsonSchema[direction]({ target: 'draft-2020-12', libraryOptions }));
}
