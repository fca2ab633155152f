import type { StandardSchema } from '../api/decorators/options.js';
import type { JsonSchema } from '../api/json.js';
import { type Issue, MAX_ISSUES } from './issues.js';
import { loadCompiler, type SchemaCheck } from './json-schema.js';
import { isOutOfTime, patternDegree } from './pattern-time.js';
import { limitPatterns, PatternBudget } from './patterns.js';
import { toPortable } from './portable.js';
import type { Direction } from './publish.js';
import { forEachSubschema, type Subschema } from './subschemas.js';
import { withoutTextRules } from './validator-keywords.js';
import { holdsMoreThan } from './value-count.js';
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

/** A library keeps an issue for each bad part, so a value with more parts is first held to the published schema. */
const MAX_UNCHECKED_VALUES = 20_000;

interface Published {
  json?: JsonSchema;
  /** The worst `patternDegree` of the patterns that its author wrote. */
  degree: number;
  /** Its rules but for those patterns. */
  sizes?: SchemaCheck;
}

/** How long a library may take over a value that its published schema refuses. It may yet take it, after a trim. */
const DOUBTFUL_MS = 100;

const published = new WeakMap<StandardSchema, Published>();

function worstDegree(schema: Subschema): number {
  if (typeof schema === 'boolean') return 0;
  // A pattern beside a format is the library's own.
  const isOwn = typeof schema.pattern === 'string' && (!schema.format || schema.format === 'regex');
  let worst = isOwn ? patternDegree(schema.pattern as string) : 0;
  forEachSubschema(schema, (child) => void (worst = Math.max(worst, worstDegree(child))));
  return worst;
}

function publishedInput(schema: StandardSchema): Published {
  if (!published.has(schema)) {
    try {
      const json = jsonSchemaOf(schema, 'input');
      published.set(schema, { json, degree: json ? worstDegree(json) : 0 });
    } catch {
      // The library cannot write this schema, so nothing is known of it.
      published.set(schema, { degree: 0 });
    }
  }
  return published.get(schema)!;
}

/** Parses what a caller sent, at a cost in step with its size. Throws what `isOutOfTime` knows. */
export async function parseInput(schema: StandardSchema, json: unknown, budget = new PatternBudget()): Promise<Parsed> {
  const known = publishedInput(schema);
  if (known.json && holdsMoreThan(json, MAX_UNCHECKED_VALUES)) {
    const check = (await loadCompiler())(known.json);
    const issues = limitPatterns(() => check.issues(json), budget);
    if (issues.length > 0) return { issues };
  }
  if (known.degree <= 1) return parseStandard(schema, json);
  known.sizes ??= (await loadCompiler())(withoutTextRules(known.json!));
  const isDoubtful = !known.sizes.test(json);
  try {
    // A library runs its patterns before it first waits for anything.
    return await parseStandard(schema, json, (work) => budget.timed(work, isDoubtful ? DOUBTFUL_MS : undefined));
  } catch (error) {
    if (isDoubtful && isOutOfTime(error)) return { issues: known.sizes.issues(json) };
    throw error;
  }
}

export async function parseStandard(
  schema: StandardSchema,
  value: unknown,
  run = <T>(work: () => T): T => work(),
): Promise<Parsed> {
  const result = (await run(() =>
    isZod(schema) ? parseZod(schema, value) : schema['~standard'].validate(value),
  )) as StandardResult;
  if (!result.issues) return { value: result.value };
  const issues = result.issues.slice(0, MAX_ISSUES + 1).map(({ message, path = [] }) => {
    const keys = path.map((part) => (typeof part === 'object' ? part.key : part));
    return { message, path: keys.map((key) => (typeof key === 'number' ? key : String(key))) };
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
