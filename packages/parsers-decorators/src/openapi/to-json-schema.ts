import type { JsonSchema } from '@class2mcp/core';
import { isRecord } from '@class2mcp/core/internal';

/** A schema as OpenAPI 3.0 or 3.1 writes it, or the options of a Swagger decorator, which extend that. */
export type ApiSchema = Record<string, unknown>;

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object'];
const SIZES = ['minItems', 'maxItems', 'minProperties', 'maxProperties'];
/** The rest are OpenAPI's own (`int32`, `password`) or free text, and no validator would know them. */
const FORMATS = /^(?:date|date-time|time|duration|email|hostname|ipv4|ipv6|uri|uri-reference|uuid)$/;

function defined(schema: JsonSchema): JsonSchema {
  return Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== undefined));
}

function asJson(value: unknown): unknown {
  try {
    return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
  } catch {
    return undefined;
  }
}

const numberIn = (value: unknown): number | undefined => (Number.isFinite(value) ? (value as number) : undefined);

/** The JSON type that is named by a string or a constructor. `Object` is what TypeScript emits when it does not know. */
function typeOf({ type, format, isArray }: ApiSchema): string | undefined {
  if (isArray || Array.isArray(type)) return 'array';
  const name = (
    typeof type === 'function' && type !== Object ? type.name : typeof type === 'string' ? type : ''
  ).toLowerCase();
  if (name === 'number' && (format === 'int32' || format === 'int64')) return 'integer';
  return TYPES.includes(name) ? name : undefined;
}

/** In 3.0 `exclusiveMinimum` is a flag on `minimum`. In JSON Schema it is the bound itself. */
function bound(api: ApiSchema, inclusive: string, exclusive: string): JsonSchema {
  const value = numberIn(api[inclusive]);
  return api[exclusive] === true
    ? { [exclusive]: value }
    : { [inclusive]: value, [exclusive]: numberIn(api[exclusive]) };
}

function patternOf(pattern: unknown): string | undefined {
  if (pattern instanceof RegExp) return pattern.ignoreCase ? undefined : pattern.source;
  if (typeof pattern !== 'string') return undefined;
  try {
    // People paste a whole literal, which as a pattern would match nothing.
    const [, source = pattern, flags = ''] = /^\/(\^.*|.*\$)\/([a-z]*)$/s.exec(pattern) ?? [];
    // Validators compile a pattern with this flag, which refuses some that JavaScript otherwise takes.
    RegExp(source, 'u');
    return flags.includes('i') ? undefined : source;
  } catch {
    return undefined;
  }
}

export function enumOf(said: unknown): unknown[] | undefined {
  // A numeric enum's object maps each value back to its name too.
  const values = isRecord(said)
    ? Object.values(said).filter((value) => typeof said[value as string] !== 'number')
    : said;
  const constants = Array.isArray(values)
    ? values.filter((value) => /^(?:string|number|boolean)$/.test(typeof value))
    : [];
  return constants.length > 0 ? constants : undefined;
}

function examplesOf({ example, examples }: ApiSchema): unknown[] | undefined {
  const named = isRecord(examples)
    ? Object.values(examples).map((one) => (isRecord(one) && 'value' in one ? one['value'] : one))
    : [];
  const all = [example, ...(Array.isArray(examples) ? (examples as unknown[]) : named)]
    .map(asJson)
    .filter((one) => one !== undefined);
  return all.length > 0 ? all : undefined;
}

const membersOf = (declared: JsonSchema): JsonSchema[] =>
  ((declared['anyOf'] as JsonSchema[] | undefined) ?? [declared]).filter((member) => member['type'] !== 'null');

function valueKeywords(api: ApiSchema, declared: JsonSchema): JsonSchema {
  const types = membersOf(declared).map((member) => (member['type'] === 'integer' ? 'number' : member['type']));
  const admits = (type: string): boolean =>
    types.includes(undefined) || types.includes(type === 'integer' ? 'number' : type);
  const [type, { format }] = [typeOf(api), api];
  // Documentation often gives the type on the wire, `Number` for a query's string, which is no news and no fault.
  const narrows = type && admits(type) && (type === 'integer' || types.length > 1 || types.includes(undefined));
  const values = enumOf(api['enum']);
  return {
    type: narrows ? type : undefined,
    enum: values?.every((value) => admits(typeof value)) ? values : undefined,
    ...(admits('number') && {
      ...bound(api, 'minimum', 'exclusiveMinimum'),
      ...bound(api, 'maximum', 'exclusiveMaximum'),
      multipleOf: numberIn(api['multipleOf']),
    }),
    ...(admits('string') && {
      minLength: numberIn(api['minLength']),
      maxLength: numberIn(api['maxLength']),
      pattern: patternOf(api['pattern']),
      format: typeof format === 'string' && FORMATS.test(format) ? format : undefined,
    }),
  };
}

function listKeywords(api: ApiSchema, list: JsonSchema): JsonSchema {
  // Swagger's decorators take the keywords of the items beside `isArray`.
  const inner = {
    ...api,
    isArray: false,
    type: api['isArray'] ? api['type'] : undefined,
    ...(api['items'] as ApiSchema),
  };
  const items = defined(valueKeywords(inner, isRecord(list['items']) ? list['items'] : {}));
  return {
    items: Object.keys(items).length > 0 ? items : undefined,
    uniqueItems: api['uniqueItems'] === true || undefined,
  };
}

/** The JSON Schema keywords that `api` adds to the `declared` type. `nullable` adds none: the type says whether null is taken. */
export function keywordsOf(api: ApiSchema, declared: JsonSchema): JsonSchema | undefined {
  const members = membersOf(declared);
  const open = members.every((member) => member['type'] === undefined) && !('$ref' in declared);
  const list =
    members.find((member) => member['type'] === 'array') ?? (open && typeOf(api) === 'array' ? {} : undefined);
  const single = members.some((member) => member['type'] !== 'array') && typeOf(api) !== 'array';
  const keywords = defined({
    ...(single && valueKeywords(api, declared)),
    ...(list && listKeywords(api, list)),
    ...(list && open && { type: 'array' }),
    ...Object.fromEntries(SIZES.map((key) => [key, numberIn(api[key])])),
    default: asJson(api['default']),
    examples: examplesOf(api),
    deprecated: api['deprecated'] === true || undefined,
  });
  // Where no type says it, `nullable` is the only word on null.
  if (open && api['nullable'] === true) for (const key of ['type', 'enum']) delete keywords[key];
  return Object.keys(keywords).length > 0 ? keywords : undefined;
}
