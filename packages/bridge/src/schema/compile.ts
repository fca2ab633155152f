import { type Schema as ValidatorSchema, validate } from '@cfworker/json-schema';
import {
  CHECK_LIMIT_MS,
  fragmentKeys,
  isOutOfTime,
  isSubschema,
  type Issue,
  type JsonSchema,
  messageOf,
  ProjectError,
  type Subschema,
  valueAt,
  withinTimeLimit,
} from '@class2mcp/core/internal';
import { costOf, timedLookup } from './cost.js';
import { issuesOf } from './issues.js';
import { asJson, deepFreeze } from './json-value.js';
import { normalise, SchemaFault } from './normalise.js';

const MAX_SCHEMA_CHARACTERS = 1024 * 1024;

export interface CompiledSchema {
  /** Normalised and frozen. */
  root: JsonSchema;
  recursive: boolean;
  resolve(reference: string): Subschema;
  /** The issues of a JSON value under the root, or under a schema made of the root's parts. Never throws. */
  check(value: unknown, schema?: Subschema): Issue[];
  admits(value: unknown, schema: Subschema): boolean;
}

function build(text: string): CompiledSchema {
  const document = JSON.parse(text) as Subschema;
  const source = document === true ? {} : document || { not: {} };
  const root = deepFreeze(normalise(source, /"\$(?:ref|dynamicRef|recursiveRef)"/.test(text)));
  const lookup: Record<string, Subschema> = { '#': root };
  for (const [name, schema] of Object.entries(root.$defs ?? {})) lookup[`#/$defs/${name}`] = schema as Subschema;
  const resolve = (reference: string): Subschema => lookup[reference]!;
  const { recursive, backtracks } = costOf(root, resolve);

  function keywordAt(start: Subschema, location: string): unknown {
    let found: unknown = start;
    for (const step of fragmentKeys(location)) {
      found = valueAt(found, [step]);
      if (step === '$ref' && typeof found === 'string') found = resolve(found);
    }
    return found;
  }

  function check(value: unknown, schema: Subschema = root): Issue[] {
    const references = (recursive || root.$defs ? timedLookup(lookup) : lookup) as Record<string, ValidatorSchema>;
    const run = (): ReturnType<typeof validate> =>
      validate(value, schema as ValidatorSchema, '2020-12', references, false);
    try {
      const { valid, errors } = backtracks ? withinTimeLimit(run) : run();
      return valid ? [] : issuesOf(errors, value, (location) => keywordAt(schema, location));
    } catch (error) {
      const why = isOutOfTime(error) ? `it took over ${CHECK_LIMIT_MS} ms` : messageOf(error);
      return [{ path: [], message: `Could not be checked: ${why}.` }];
    }
  }
  return { root, recursive, resolve, check, admits: (value, schema) => check(value, schema).length === 0 };
}

const compiled = new Map<string, WeakRef<CompiledSchema>>();
const forgotten = new FinalizationRegistry<string>((text) => {
  if (!compiled.get(text)?.deref()) compiled.delete(text);
});

function textOf(schema: unknown): string {
  if (!isSubschema(schema)) throw new SchemaFault('it must be an object or a boolean');
  const { json, issue } = asJson(schema);
  if (issue) throw new SchemaFault(`at #/${issue.path.join('/')}: ${issue.message.replace(/\.$/, '')}`);
  const text = JSON.stringify(json);
  if (text.length > MAX_SCHEMA_CHARACTERS) throw new SchemaFault('it is larger than 1 MiB');
  return text;
}

/** Equal schemas share one result for as long as anything holds it. Throws `invalid-json-schema`. */
export function compileSchema(schema: unknown): CompiledSchema {
  try {
    const text = textOf(schema);
    let result = compiled.get(text)?.deref();
    if (!result) {
      result = build(text);
      compiled.set(text, new WeakRef(result));
      forgotten.register(result, text);
    }
    return result;
  } catch (error) {
    if (!(error instanceof SchemaFault || error instanceof RangeError)) throw error;
    const why = error instanceof SchemaFault ? error.message : 'its references go too deep';
    throw new ProjectError({ code: 'invalid-json-schema', message: `The schema cannot be used: ${why}.` });
  }
}
