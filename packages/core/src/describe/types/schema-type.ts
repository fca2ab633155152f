// Reads a JSON Schema or a Standard Schema as a type, so that it is flattened, repaired and explained as any other.
import type { StandardSchema } from '../../api/decorators/options.js';
import { messageOf, ProjectError } from '../../api/errors/problem.js';
import { isRecord, type JsonSchema } from '../../api/json.js';
import { followReference } from '../../schema/pointer.js';
import { toObjectRoot } from '../../schema/portable.js';
import { isStandardSchema, jsonSchemaOf } from '../../schema/standard.js';
import type { SourceObject, SourceProperty, SourceType, Stated } from '../source.js';
import { subjectOf } from './keyword-fit.js';
import { alternatives } from './reading.js';

/** A type, and what its schema says that no type can. */
export interface SchemaType {
  type: SourceType;
  stated: Stated;
}

type Reading = { type: SourceType; keywords: JsonSchema };

const ANY: Reading = { type: { kind: 'any' }, keywords: {} };

const NOTES = 'description title default examples deprecated format contentEncoding contentMediaType x-mcp-header';
const RULES =
  'minLength maxLength pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf ' +
  'minItems maxItems uniqueItems minProperties maxProperties';
/** The keywords that go on beside a type. The application, or the schema itself, enforces any other. */
const KEPT = new Set(`${NOTES} ${RULES}`.split(' '));

const keptOf = (schema: JsonSchema): JsonSchema =>
  Object.fromEntries(Object.entries(schema).filter(([key]) => KEPT.has(key)));

/** A union keeps a member's keyword only where it cannot be taken for another member's. */
function either(readings: Reading[]): Reading {
  if (readings.length < 2) return readings[0] ?? ANY;
  if (readings.some(({ type }) => type.kind === 'any')) return ANY;
  const values = readings.filter(({ type }) => type.kind !== 'null');
  const kindOf = ({ type }: Reading): string =>
    type.kind === 'enum' ? typeof type.values[0] : type.kind === 'tuple' ? 'array' : type.kind;
  const keywords = values.flatMap((reading) => {
    const isAlone = values.every((other) => other === reading || kindOf(other) !== kindOf(reading));
    return Object.entries(reading.keywords).filter(([key]) => values.length === 1 || (isAlone && subjectOf(key)));
  });
  const members = readings.flatMap(({ type }) => alternatives(type));
  return { type: { kind: 'union', members }, keywords: Object.fromEntries(keywords) };
}

function literals(values: unknown[]): Reading {
  const groups = ['string', 'number', 'boolean'].map(
    (type) => values.filter((value) => typeof value === type) as string[],
  );
  if (values.some((value) => typeof value === 'object' && value)) return ANY;
  const types: SourceType[] = groups.flatMap((group) => (group.length > 0 ? { kind: 'enum', values: group } : []));
  if (values.includes(null)) types.push({ kind: 'null' });
  return either(types.map((type) => ({ type, keywords: {} })));
}

function readRoot(root: JsonSchema, approximate: boolean): SchemaType {
  const containers = new Map<JsonSchema, SourceType>();
  const entered = new Set<JsonSchema>();
  const stating = ({ type, keywords }: Reading): SchemaType => ({ type, stated: { keywords, approximate } });

  const object = (schema: JsonSchema, owner: JsonSchema): Reading => {
    const made: SourceObject = { kind: 'object', properties: [], fromSchema: true };
    containers.set(owner, made);
    const required = Array.isArray(schema.required) ? schema.required : [];
    const properties = Object.entries(isRecord(schema.properties) ? schema.properties : {});
    made.properties = properties.flatMap(([name, property]): SourceProperty[] =>
      property === false
        ? []
        : [{ name, ...stating(read(property)), optional: !required.includes(name), decorators: [] }],
    );
    // A model that misspells a key should hear of it, so an object is closed unless it says otherwise or lists none.
    const rest = schema.additionalProperties ?? (!schema.properties || undefined);
    if (schema.patternProperties) made.rest = ANY.type;
    else if (rest) made.rest = read(rest).type;
    return { type: made, keywords: {} };
  };

  const array = (schema: JsonSchema): Reading => {
    const leading = Array.isArray(schema.items) ? schema.items : schema.prefixItems;
    if (Array.isArray(leading)) {
      const isClosed = schema.items === false || schema.maxItems === leading.length;
      const required = Math.min(Number(schema.minItems ?? 0), leading.length);
      const items = leading.map((item) => read(item).type);
      return {
        type: { kind: 'tuple', items, required, ...(!isClosed && { rest: read(schema.items).type }) },
        keywords: {},
      };
    }
    const made: SourceType = { kind: 'array', items: ANY.type };
    containers.set(schema, made);
    const { type, keywords } = read(schema.items);
    made.items = type;
    return { type: made, keywords: Object.keys(keywords).length > 0 ? { items: keywords } : {} };
  };

  const typed = (type: unknown, schema: JsonSchema): Reading => {
    if (type === 'object') return object(schema, schema);
    if (type === 'array') return array(schema);
    if (type === 'integer') return { type: { kind: 'number', integer: true }, keywords: {} };
    const isScalar = type === 'string' || type === 'number' || type === 'boolean' || type === 'null';
    return isScalar ? { type: { kind: type }, keywords: {} } : ANY;
  };

  const readKeywords = (schema: JsonSchema): Reading => {
    if (typeof schema.$ref === 'string') return read(followReference(root, schema.$ref));
    const values = 'const' in schema ? [schema.const] : schema.enum;
    if (Array.isArray(values)) return literals(values);
    if (Array.isArray(schema.allOf) && !schema.type && !schema.properties) {
      if (schema.allOf.length === 1) return read(schema.allOf[0]);
      const merged = toObjectRoot({ $defs: root.$defs, definitions: root.definitions, allOf: schema.allOf });
      return merged ? object(merged, schema) : ANY;
    }
    const branches = schema.anyOf ?? schema.oneOf;
    if (Array.isArray(branches) && !schema.properties) {
      // The portable form of `type: [a, b]` leaves the keywords for each type beside the branches.
      const { type, items, additionalProperties } = schema;
      return either(branches.map((one) => read(isRecord(one) ? { type, items, additionalProperties, ...one } : one)));
    }
    return either([schema.type ?? (schema.properties ? 'object' : [])].flat().map((type) => typed(type, schema)));
  };

  const known = new Map<JsonSchema, Reading>();
  const read = (schema: unknown): Reading => {
    if (!isRecord(schema)) return ANY;
    if (known.has(schema)) return known.get(schema)!;
    if (entered.has(schema)) return { type: containers.get(schema) ?? ANY.type, keywords: {} };
    entered.add(schema);
    const found = readKeywords(schema);
    const { type, keywords } =
      schema.nullable === true ? either([found, { type: { kind: 'null' }, keywords: {} }]) : found;
    known.set(schema, { type, keywords: { ...keywords, ...keptOf(schema) } });
    return known.get(schema)!;
  };

  return stating(read(root));
}

/** The type of what a schema takes. None for a Standard Schema whose library writes no JSON Schema. */
export function typeOfSchema(schema: JsonSchema | StandardSchema, subject: string): SchemaType | undefined {
  if (!isStandardSchema(schema)) return readRoot(schema, false);
  try {
    const json = jsonSchemaOf(schema, 'input');
    return json && readRoot(json, true);
  } catch (error) {
    const message = `The schema of its input cannot be read: ${messageOf(error)}`;
    throw new ProjectError({
      code: 'invalid-schema',
      subject,
      message,
      fix: 'Give a schema that JSON Schema can state.',
    });
  }
}
