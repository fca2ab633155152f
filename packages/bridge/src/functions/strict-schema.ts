import { isRecord, type JsonSchema, type Subschema, typeOfValue } from '@class2mcp/core/internal';
import type { CompiledSchema } from '../schema/compile.js';
import { type Flat, flatten, flattenObject } from '../schema/flatten.js';
import { ANNOTATIONS, listOf, propertiesOf, requiredOf, typesOf } from '../schema/keyword-values.js';
import { withNotes } from './notes.js';
import type { StrictRules } from './rules.js';

const MAX_LEVELS = 10;
const MAX_SUBSCHEMAS = 5000;
const MAX_ENUM_VALUES = 1000;
// Keywords that never move into a description: they are written anew, or tell the model nothing.
const UNSAID = /^(?:type|title|description|properties|required|additionalProperties|items|enum|const|\$comment|x-.*)$/;

/** Strict mode would stop the model from sending something that the tool takes. */
class NoStrictForm extends Error {}

function refuse(at: string, what: string): never {
  throw new NoStrictForm(`${at || 'the input'} ${what}`);
}

const isOpen = (schema: unknown): boolean => schema === true || (isRecord(schema) && Object.keys(schema).length === 0);
const wordsOf = ({ title, description }: JsonSchema): JsonSchema => ({
  ...(title !== undefined && { title }),
  ...(description !== undefined && { description }),
});

/** The listed values that the schema's own type admits. */
function valuesOf(schema: JsonSchema): unknown[] | undefined {
  const listed = 'const' in schema ? [schema.const] : (schema.enum as unknown[] | undefined);
  const types = typesOf(schema);
  const fits = (value: unknown): boolean =>
    types.includes(typeOfValue(value)) || (types.includes('integer') && Number.isInteger(value));
  return types.length > 0 ? listed?.filter(fits) : listed;
}

/** The `$ref` of a schema that says nothing else, perhaps inside an `allOf` of one. */
function onlyReference(schema: Subschema): string | undefined {
  if (!isRecord(schema)) return undefined;
  const [keyword, another] = Object.keys(schema).filter((one) => !ANNOTATIONS.has(one));
  if (another !== undefined) return undefined;
  if (keyword === '$ref') return schema.$ref as string;
  return keyword === 'allOf' && listOf(schema.allOf).length === 1 ? onlyReference(listOf(schema.allOf)[0]!) : undefined;
}

function orNull(schema: JsonSchema): JsonSchema {
  if (schema.$ref) return { anyOf: [schema, { type: 'null' }] };
  if (schema.anyOf) return { ...schema, anyOf: [...listOf(schema.anyOf), { type: 'null' }] };
  const values = schema.enum ? { enum: [...new Set([...(schema.enum as unknown[]), null])] } : {};
  return { ...schema, type: [...new Set([...typesOf(schema), 'null'])], ...values };
}

class Converter {
  readonly definitions = new Map<string, JsonSchema | undefined>();
  #subschemas = 0;
  #enumValues = 0;

  constructor(
    private readonly compiled: CompiledSchema,
    private readonly rules: StrictRules,
  ) {}

  convert(source: Subschema, at: string, level: number): JsonSchema {
    if (++this.#subschemas > MAX_SUBSCHEMAS) refuse('', 'is too large');
    const $ref = onlyReference(source);
    if ($ref !== undefined) return this.#reference($ref, source as JsonSchema, at, level);
    const flat = flatten(this.compiled, source);
    if (flat.schema.properties) return this.typed(flattenObject(this.compiled, source), at, level);
    const { anyOf, oneOf, ...shared } = flat.schema;
    if (!anyOf && !oneOf) return this.typed(flat, at, level);
    const common = Object.fromEntries(Object.entries(shared).filter(([keyword]) => !ANNOTATIONS.has(keyword)));
    const branches = listOf(anyOf ?? oneOf)
      .filter((branch) => branch !== false)
      .map((branch) => (Object.keys(common).length > 0 ? { allOf: [branch, common] } : branch));
    if (branches.length === 0) refuse(at, 'takes no value');
    if (anyOf && oneOf) flat.rest.push(['oneOf', oneOf]);
    if ('default' in shared) flat.rest.push(['default', shared.default]);
    return withNotes({ ...wordsOf(shared), anyOf: branches.map((one) => this.convert(one, at, level)) }, flat.rest);
  }

  typed({ schema, rest }: Flat, at: string, level: number): JsonSchema {
    if (level > MAX_LEVELS) refuse(at, `is nested over ${MAX_LEVELS} levels deep`);
    const values = valuesOf(schema);
    const implied = schema.properties ? ['object'] : schema.items || schema.prefixItems ? ['array'] : [];
    const listedType = (value: unknown): string =>
      typeof value === 'number' && typesOf(schema).includes('integer') && !typesOf(schema).includes('number')
        ? 'integer'
        : typeOfValue(value);
    const types = values ? [...new Set(values.map(listedType))] : schema.type ? typesOf(schema) : implied;
    if (types.length === 0) refuse(at, values ? 'takes no value' : 'takes a value of any type');
    if (types.length > 1 && !values && types.some((type) => type === 'object' || type === 'array')) {
      const { title: _title, description: _description, ...bare } = schema;
      const one = (type: string): JsonSchema =>
        type === 'null' ? { type } : this.typed({ schema: { ...bare, type }, rest: [] }, at, level);
      return withNotes({ ...wordsOf(schema), anyOf: types.map(one) }, rest);
    }
    const result: JsonSchema = { type: types.length > 1 ? types : types[0], ...wordsOf(schema) };
    if (values) result.enum = this.#enum(values, at);
    else if (types[0] === 'object') Object.assign(result, this.#object(schema, at, level));
    else if (types[0] === 'array') result.items = this.#items(schema, at, level);
    const notes = [...rest];
    for (const [keyword, value] of Object.entries(schema).filter(([one]) => !UNSAID.test(one))) {
      const fits = keyword === 'format' ? 'string' : keyword.endsWith('Items') ? 'array' : undefined;
      if (!values && (!fits || types.includes(fits)) && this.rules.carries(keyword, value)) result[keyword] = value;
      else notes.push([keyword, value]);
    }
    return withNotes(result, notes);
  }

  #reference($ref: string, source: JsonSchema, at: string, level: number): JsonSchema {
    const name = $ref.slice('#/$defs/'.length);
    if (name && !this.definitions.has(name)) {
      this.definitions.set(name, undefined);
      this.definitions.set(name, this.convert(this.compiled.resolve($ref), at, level));
    }
    const words = withNotes(wordsOf(source), 'default' in source ? [['default', source.default]] : []);
    // Nothing may stand beside a `$ref`.
    return Object.keys(words).length > 0 ? { ...words, anyOf: [{ $ref }] } : { $ref };
  }

  #enum(values: unknown[], at: string): unknown[] {
    if (values.some((value) => typeof value === 'object' && value !== null)) refuse(at, 'lists objects or arrays');
    if (!this.rules.carries('enum', values)) refuse(at, 'lists too many long values');
    if ((this.#enumValues += values.length) > MAX_ENUM_VALUES) refuse('', `lists over ${MAX_ENUM_VALUES} values`);
    return values;
  }

  #object(schema: JsonSchema, at: string, level: number): JsonSchema {
    const declared = Object.entries(propertiesOf(schema)).filter(([, child]) => child !== false);
    const others = schema.additionalProperties ?? schema.unevaluatedProperties;
    const isMap = declared.length === 0 ? others !== false && (level > 1 || others) : others && !isOpen(others);
    if (isMap || schema.patternProperties) refuse(at, 'takes keys that it does not name');
    const required = requiredOf(schema);
    const undeclared = required.find((key) => !declared.some(([name]) => name === key));
    if (undeclared !== undefined) refuse(at, `requires "${undeclared}" and gives it no type`);
    const properties = declared.map(([key, child]) => {
      const converted = this.convert(child, at ? `${at}.${key}` : key, level + 1);
      const needsNull = this.rules.allRequired && !required.includes(key) && !this.compiled.admits(null, child);
      return [key, needsNull ? orNull(converted) : converted];
    });
    return {
      properties: Object.fromEntries(properties),
      required: this.rules.allRequired ? declared.map(([key]) => key) : required,
      additionalProperties: false,
    };
  }

  #items(schema: JsonSchema, at: string, level: number): JsonSchema {
    const members = [...listOf(schema.prefixItems), ...(schema.items ? [schema.items as Subschema] : [])];
    const distinct = [...new Map(members.map((member) => [JSON.stringify(member), member])).values()];
    return this.convert(distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? true), `${at}[]`, level + 1);
  }
}

/** The schema for a provider's strict mode, or why it has none. */
export function strictSchema(
  compiled: CompiledSchema,
  rules: StrictRules,
): { schema: JsonSchema; reason?: undefined } | { schema?: undefined; reason: string } {
  if (compiled.recursive && !rules.recursion) return { reason: 'the input is recursive' };
  const converter = new Converter(compiled, rules);
  try {
    const { schema: flat, rest } = flattenObject(compiled, compiled.root);
    const schema = converter.typed({ schema: { ...flat, type: 'object' }, rest }, '', 1);
    if (converter.definitions.size > 0) schema.$defs = Object.fromEntries(converter.definitions);
    return { schema };
  } catch (error) {
    if (error instanceof NoStrictForm) return { reason: error.message };
    if (error instanceof RangeError) return { reason: 'the input is too large' };
    throw error;
  }
}
