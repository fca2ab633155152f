import { isRecord, type Issue, type JsonSchema, type Subschema } from '@class2mcp/core/internal';
import type { ToolLike } from '../functions/to-function.js';
import { type CompiledSchema, compileSchema } from '../schema/compile.js';
import { flatten, flattenObject } from '../schema/flatten.js';
import { InvalidValue } from '../schema/issues.js';
import { asJson, deepFreeze } from '../schema/json-value.js';
import { mapValues, propertiesOf, requiredOf } from '../schema/keyword-values.js';
import { registerRules } from './class-validator.js';
import { defaultOf, plainOf, revive } from './conversion.js';

/** One property of a model. */
export interface ModelField {
  schema: JsonSchema | boolean;
  required: boolean;
  default: unknown;
  description: string | undefined;
}

/** A class made from a JSON Schema. `T` is what the caller knows its values to be. */
export interface Model<T = Record<string, unknown>> {
  new (): T;
  readonly name: string;
  readonly fields: Readonly<Record<string, ModelField>>;
  /** What the schema has against a JSON value. Empty if it is valid. */
  check(value: unknown): Issue[];
  /** An instance with its defaults filled in, or an error with `issues`. */
  parse(value: unknown): T;
  readonly '~standard': {
    readonly version: 1;
    readonly vendor: string;
    readonly types?: { readonly input: unknown; readonly output: T };
    validate(value: unknown): { value: T; issues?: undefined } | { issues: Issue[] };
    readonly jsonSchema: Record<'input' | 'output', (options?: unknown) => JsonSchema>;
  };
}

type Base = new () => object;

class Plain {}

function fieldsOf(compiled: CompiledSchema, source: Subschema): Model['fields'] {
  const { schema } = flattenObject(compiled, source);
  const fields = mapValues(propertiesOf(schema), (child, key) => ({
    schema: child,
    required: requiredOf(schema).includes(key),
    default: defaultOf(compiled, child),
    description: flatten(compiled, child).schema.description as string | undefined,
  }));
  return deepFreeze(fields);
}

// class-validator holds on to every class that has rules, so equal schemas must not make a class each.
const classes = new WeakMap<object, WeakMap<Base, Map<string, Model>>>();

function modelOf(compiled: CompiledSchema, schema: JsonSchema, name: string, base: Base = Plain): Model {
  if (!classes.has(schema)) classes.set(schema, new WeakMap());
  const byBase = classes.get(schema)!;
  if (!byBase.has(base)) byBase.set(base, new Map());
  const byName = byBase.get(base)!;
  if (!byName.has(name)) byName.set(name, defineModel(compiled, schema, name, base));
  return byName.get(name)!;
}

function nestedInstance(compiled: CompiledSchema, facets: JsonSchema[], fallbackName: string): object {
  const described = facets.filter((facet) => facet.properties);
  if (described.length === 0) return {};
  // The innermost schema that holds all of them: a union's branch rather than the union, a definition and no `$ref`.
  const covers = (facet: JsonSchema): boolean => {
    const keys = propertiesOf(flatten(compiled, facet).schema);
    return described.every((part) => Object.keys(propertiesOf(part)).every((key) => Object.hasOwn(keys, key)));
  };
  const schema = (described.length === 1 ? described[0] : facets.findLast(covers)) ?? facets[0]!;
  const defined = Object.entries(compiled.root.$defs ?? {}).find(([, definition]) => definition === schema)?.[0];
  return new (modelOf(compiled, schema, defined ?? (schema.title as string | undefined) ?? fallbackName))();
}

function defineModel(compiled: CompiledSchema, schema: JsonSchema, name: string, base: Base): Model {
  let fields: Model['fields'] | undefined;

  function read(value: unknown): { json?: unknown; issues: Issue[] } {
    const { json, issue } = asJson(value);
    return issue ? { issues: [issue] } : { json, issues: compiled.check(json, schema) };
  }

  function convert(target: Base, value: unknown): { value: JsonSchema } | { issues: Issue[] } {
    const { json, issues } = read(value);
    if (issues.length > 0) return { issues };
    const instantiate = (facets: JsonSchema[], key: string | number | undefined): object =>
      key === undefined || facets.includes(schema) ? new target() : nestedInstance(compiled, facets, `${name}_${key}`);
    return { value: revive(compiled, schema, json, instantiate) as JsonSchema };
  }

  const check = (value: unknown): Issue[] => read(value).issues;
  const describe = (): JsonSchema =>
    structuredClone(compiled.root.$defs ? { ...schema, $defs: compiled.root.$defs } : schema);

  class Generated extends base {
    constructor() {
      super();
      registerRules(Generated, Object.keys(Generated.fields), check);
    }

    static get fields(): Model['fields'] {
      return (fields ??= fieldsOf(compiled, schema));
    }

    static check(value: unknown): Issue[] {
      return check(value);
    }

    static parse(this: unknown, value: unknown): JsonSchema {
      const result = convert(typeof this === 'function' ? (this as Base) : Generated, value);
      if ('issues' in result) throw new InvalidValue(name, result.issues);
      return result.value;
    }

    static get '~standard'(): Model['~standard'] {
      const validate = (value: unknown): ReturnType<typeof convert> => convert(this, value);
      return { version: 1, vendor: 'class2mcp', validate, jsonSchema: { input: describe, output: describe } };
    }

    toJSON(): unknown {
      const plain = plainOf(compiled, [schema], this) as JsonSchema;
      if (base === Plain || compiled.admits(asJson(plain).json, schema)) return plain;
      // The base class's own state is no argument, and a closed schema would refuse it.
      const state = new base();
      const isArgument = (key: string): boolean => Object.hasOwn(Generated.fields, key) || !Object.hasOwn(state, key);
      return Object.fromEntries(Object.entries(plain).filter(([key]) => isArgument(key)));
    }
  }
  return Object.defineProperty(Generated, 'name', { value: name }) as unknown as Model;
}

/**
 * Turns a JSON Schema (2020-12 or draft-07) into a class. Throws `invalid-json-schema`.
 *
 * @example
 * ```ts
 * const Query = createModel({ type: 'object', properties: { rows: { type: 'integer', default: 20 } } }, 'Query');
 * Query.parse({}).rows; // 20
 * ```
 */
export function createModel<T = Record<string, unknown>>(schema: object | boolean, name?: string): Model<T> {
  const compiled = compileSchema(schema);
  const title = isRecord(schema) && typeof schema.title === 'string' ? schema.title : 'Model';
  return modelOf(compiled, compiled.root, name ?? title) as Model<T>;
}

/** The model of a tool's input: a class named `<tool>_parameters` that extends `base`. */
export function createToolModel<B extends object = object>(
  tool: ToolLike,
  { base }: { base?: new () => B } = {},
): Model<B & Record<string, unknown>> {
  const compiled = compileSchema(tool.inputSchema ?? {});
  return modelOf(compiled, compiled.root, `${tool.name}_parameters`, base) as Model<B & Record<string, unknown>>;
}
