import type { StandardSchema } from '../api/decorators/options.js';
import { messageOf, ProjectError } from '../api/errors/problem.js';
import type { OpenCatalog, ToolEntry } from '../catalog/catalog.js';
import { type Awaitable, isRecord, type JsonSchema } from '../api/json.js';
import { loadCompiler } from '../schema/json-schema.js';
import type { Direction } from '../schema/publish.js';
import { isStandardSchema, jsonSchemaOf, type Parsed, parseInput, parseStandard } from '../schema/standard.js';
import { lazy, once } from './awaitable.js';

/** A tool's own `input` or `output`. */
export interface OwnSchema {
  isStandard: boolean;
  /** None for a Standard Schema whose library cannot write one. */
  json(): JsonSchema | undefined;
  parser(): Awaitable<(value: unknown) => Awaitable<Parsed>>;
  problem(message: string, fix: string): ProjectError;
}

export function ownSchema(
  catalog: OpenCatalog,
  entry: ToolEntry,
  direction: Direction,
  schema: StandardSchema | JsonSchema,
): OwnSchema {
  const problem: OwnSchema['problem'] = (message, fix) => {
    const location = catalog.locations?.entries[catalog.data.entries.indexOf(entry)];
    const text = `The "${direction}" schema ${message}`;
    return new ProjectError({ code: 'invalid-schema', message: text, fix, location, subject: entry.label });
  };
  const guarded = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      throw problem(`cannot be read: ${messageOf(error)}`, 'Give a valid JSON Schema (2020-12), or a Standard Schema.');
    }
  };
  if (!isRecord(schema) && typeof schema !== 'function') {
    throw problem('is not an object.', 'Give a JSON Schema, or a Standard Schema such as one of zod.');
  }
  if (isStandardSchema(schema)) {
    const json = lazy(() => guarded(() => jsonSchemaOf(schema, direction)));
    const parse = direction === 'input' ? parseInput : parseStandard;
    return { isStandard: true, json, parser: () => (value) => parse(schema, value), problem };
  }
  const parser = once(async () => {
    const compile = await loadCompiler();
    const check = guarded(() => compile(schema));
    return (value: unknown): Parsed => (check.test(value) ? { value } : { issues: check.issues(value) });
  });
  return { isStandard: false, json: () => schema, parser, problem };
}
