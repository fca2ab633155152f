import type { Ajv2020, ErrorObject, Options, ValidateFunction } from 'ajv/dist/2020.js';
import { isRecord, type JsonSchema } from '../api/json.js';
import { either, formatIssue, type Issue, MAX_ISSUES, type Path } from './issues.js';
import { compilePattern, limitPatterns } from './patterns.js';
import { pointerKeys } from './pointer.js';
import { addTextKeywords, sizesOf } from './text-keywords.js';
import { addValidatorKeywords, WIDE } from './validator-keywords.js';
import { holdsMoreThan } from './value-count.js';

/** A compiled JSON Schema. Both functions may throw what `isOutOfTime` knows. */
export interface SchemaCheck {
  test(value: unknown): boolean;
  issues(value: unknown, path?: Path): Issue[];
}

/** Throws for a schema that is not valid. */
export type SchemaCompiler = (schema: JsonSchema) => SchemaCheck;

/** Schemas made for one question would otherwise pile up, in our cache and in Ajv's. */
const MAX_CACHED = 500;

/** Ajv stops at the first error or at none, so a value with more parts than this is told only the first. */
const MAX_VALUES_FOR_ALL_ERRORS = 5000;

const OPTIONS: Options = {
  strict: false,
  strictNumbers: true,
  ownProperties: true,
  logger: false,
  meta: false,
  validateSchema: false,
  // Without it, 0.07 is no multiple of 0.01.
  multipleOfPrecision: 9,
  code: {
    // Ajv tells patterns apart by their text.
    regExp: Object.assign((pattern: string) => ({ ...compilePattern(pattern), toString: () => pattern }), {
      code: 'compilePattern',
    }),
  },
};

const sortKeys = (_key: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))) : value;

/** Ajv's own `uniqueItems` compares each pair. */
function isUnique(wanted: boolean, items: unknown[]): boolean {
  if (!wanted) return true;
  const seen = new Set<unknown>();
  return items.every((item) => {
    const key = typeof item === 'number' ? item : JSON.stringify(item, typeof item === 'object' ? sortKeys : undefined);
    return seen.size < seen.add(key).size;
  });
}

function issueOf({ instancePath, keyword, params, message }: ErrorObject, from: Path): Issue {
  const path = [...from, ...pointerKeys(instancePath).map((key) => (/^\d{1,9}$/.test(key) ? Number(key) : key))];
  switch (keyword) {
    case 'required':
      return { path: [...path, params.missingProperty as string], message: 'is required' };
    case 'additionalProperties':
      return { path: [...path, params.additionalProperty as string], message: 'is not a known key' };
    case 'enum':
      return { path, message: `must be ${either((params.allowedValues as unknown[]).map((v) => JSON.stringify(v)))}` };
    case 'const':
      return { path, message: `must be ${JSON.stringify(params.allowedValue)}` };
    case 'uniqueItems':
      return { path, message: 'must not hold an item twice' };
    case 'not':
      return { path, message: 'is a value that the schema rules out with "not"' };
    default:
      return { path, message: message?.replace('NOT', 'not').replace(WIDE, '') ?? `must satisfy "${keyword}"` };
  }
}

async function createCompiler(): Promise<SchemaCompiler> {
  const [library, formats] = await Promise.all([import('ajv/dist/2020.js'), import('ajv-formats')]);
  // A bundler may or may not wrap a CommonJS module's exports once more.
  const addFormats = formats.default.default ?? formats.default;
  const Ajv = library.Ajv2020 ?? library.default.Ajv2020;
  const cache = new Map<string, SchemaCheck>();
  const validators = new Map<boolean, Ajv2020>();

  const createAjv = (allErrors: boolean): Ajv2020 => {
    const made = new Ajv({ ...OPTIONS, allErrors });
    addFormats(made, { keywords: false });
    addTextKeywords(made);
    addValidatorKeywords(made);
    made.removeKeyword('uniqueItems');
    made.addKeyword({ keyword: 'uniqueItems', type: 'array', validate: isUnique, errors: false });
    return made;
  };

  const compile = (schema: JsonSchema, allErrors: boolean): ValidateFunction => {
    if (!validators.has(allErrors)) validators.set(allErrors, createAjv(allErrors));
    // Without `removeSchema`, Ajv would confuse this schema with an earlier one of the same `$id`. And `$async` would
    // make it answer with a promise, which is always truthy.
    return validators
      .get(allErrors)!
      .removeSchema()
      .compile({ ...schema, $async: undefined });
  };

  const createCheck = (schema: JsonSchema): SchemaCheck => {
    const quick = compile(schema, false);
    let thorough: ValidateFunction | undefined;
    const issues: SchemaCheck['issues'] = (value, path = []) => {
      if (quick(value)) return [];
      const validate = holdsMoreThan(value, MAX_VALUES_FOR_ALL_ERRORS) ? quick : (thorough ??= compile(schema, true));
      if (validate !== quick) validate(value);
      return validate.errors!.slice(0, MAX_ISSUES + 1).map((error) => issueOf(error, path));
    };
    return {
      test: (value) => limitPatterns(() => quick(value)),
      issues: (value, path) => limitPatterns(() => issues(value, path)),
    };
  };

  const withSizesFirst = (schema: JsonSchema): SchemaCheck => {
    const [check, limits] = [createCheck(schema), sizesOf(schema)];
    if (!limits) return check;
    const sizes = createCheck(limits);
    return {
      test: (value) => sizes.test(value) && check.test(value),
      issues: (value, path) => (sizes.test(value) ? check : sizes).issues(value, path),
    };
  };

  return (schema) => {
    const key = JSON.stringify(schema);
    if (cache.size >= MAX_CACHED && !cache.has(key)) {
      cache.clear();
      validators.clear();
    }
    if (!cache.has(key)) cache.set(key, withSizesFirst(schema));
    return cache.get(key)!;
  };
}

let loading: Promise<SchemaCompiler> | undefined;

/** Imports Ajv, which a tool needs only if it has rules beyond its types. */
export function loadCompiler(): Promise<SchemaCompiler> {
  return (loading ??= createCompiler());
}

/** What is wrong with a value, a line for each path. None if the schema allows it. */
export async function checkJsonSchema(schema: JsonSchema, value: unknown): Promise<string[]> {
  return (await loadCompiler())(schema).issues(value).map(formatIssue);
}
