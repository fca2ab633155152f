import type { Ajv2020, ErrorObject, Options } from 'ajv/dist/2020.js';
import { isRecord, type JsonSchema } from '../api/json.js';
import { either, formatIssue, type Issue, MAX_ISSUES, type Path, pathOf, step } from './issues.js';
import { addValidatorKeywords, WIDE } from './validator-keywords.js';
import { compilePattern, isBase64 } from './wire-forms.js';

/** A compiled JSON Schema. */
export interface SchemaCheck {
  test(value: unknown): boolean;
  issues(value: unknown, path?: Path): Issue[];
}

/** Throws for a schema that is not valid. */
export type SchemaCompiler = (schema: JsonSchema) => SchemaCheck;

/** Schemas made for one question would otherwise pile up, in our cache and in Ajv's. */
const MAX_CACHED = 500;

const OPTIONS: Options = {
  strict: false,
  strictNumbers: true,
  allErrors: true,
  ownProperties: true,
  logger: false,
  meta: false,
  validateSchema: false,
  // Without it, 0.07 is no multiple of 0.01.
  multipleOfPrecision: 9,
  code: { regExp: Object.assign((pattern: string) => compilePattern(pattern), { code: 'compilePattern' }) },
};

const sortKeys = (_key: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))) : value;

/** Ajv's own `uniqueItems` compares each pair. */
const isUnique = (wanted: boolean, items: unknown[]): boolean =>
  !wanted || new Set(items.map((item) => JSON.stringify(item, sortKeys))).size === items.length;

function issueOf({ instancePath, keyword, params, message }: ErrorObject, from: Path): Issue {
  const keys = instancePath.split('/').slice(1);
  const unescape = (key: string): string => key.replaceAll('~1', '/').replaceAll('~0', '~');
  const path = pathOf(
    keys.map((key) => (/^\d{1,9}$/.test(key) ? Number(key) : unescape(key))),
    from,
  );
  switch (keyword) {
    case 'required':
      return { path: step(path, params.missingProperty as string), message: 'is required' };
    case 'additionalProperties':
      return { path: step(path, params.additionalProperty as string), message: 'is not a known key' };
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
  let ajv: Ajv2020 | undefined;
  const createAjv = (): Ajv2020 => {
    const made = new Ajv(OPTIONS);
    addFormats(made, { keywords: false });
    made.addFormat('byte', isBase64);
    addValidatorKeywords(made);
    made.removeKeyword('uniqueItems');
    made.addKeyword({ keyword: 'uniqueItems', type: 'array', validate: isUnique, errors: false });
    return made;
  };
  return (schema) => {
    const key = JSON.stringify(schema);
    const known = cache.get(key);
    if (known) return known;
    if (cache.size >= MAX_CACHED) {
      cache.clear();
      ajv = undefined;
    }
    // Ajv would confuse this schema with an earlier one of the same `$id`.
    (ajv ??= createAjv()).removeSchema();
    // `$async` would make Ajv answer with a promise, which is always truthy.
    const validate = ajv.compile({ ...schema, $async: undefined });
    const check: SchemaCheck = {
      test: (value) => validate(value),
      issues: (value, path) =>
        validate(value) ? [] : validate.errors!.slice(0, MAX_ISSUES + 1).map((error) => issueOf(error, path)),
    };
    cache.set(key, check);
    return check;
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
