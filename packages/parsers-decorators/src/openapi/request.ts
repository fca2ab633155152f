// The parts of a request that an operation documents.
import type { JsonSchema } from '@class2mcp/core';
import { isRecord } from '@class2mcp/core/internal';
import type { DocumentedRequest, Style } from '@class2mcp/core/internal/describe';
import type { ApiParameter, Operation } from './operation.js';
import { type ApiSchema, keywordsOf } from './to-json-schema.js';

const SEPARATORS: Record<string, string> = { form: ',', spaceDelimited: ' ', pipeDelimited: '|' };

export const textIn = (value: unknown): string | undefined => (typeof value === 'string' && value.trim()) || undefined;

/** The properties of an object, each with a flag for `required`. */
function propertiesOf(api: ApiSchema): [string, ApiSchema][] {
  const listIn = ({ required, requiredKeys }: ApiSchema): unknown[] =>
    [requiredKeys, required].find(Array.isArray) ?? [];
  return Object.entries(api['properties'] as Record<string, ApiSchema>)
    .filter(([, said]) => isRecord(said))
    .map(([key, said]) => [
      key,
      { ...said, required: said['required'] === true || listIn(api).includes(key), requiredKeys: listIn(said) },
    ]);
}

/** A whole body or query as one parameter for each of its keys, where those are documented. */
export function keysOf(parameter: ApiParameter): ApiParameter[] {
  const { name, properties, encoding } = parameter;
  if ((name && parameter.in !== 'body') || !isRecord(properties)) return [parameter];
  return propertiesOf(parameter).map(([key, said]) => ({
    ...said,
    ...(isRecord(encoding) && (encoding[key] as ApiSchema | undefined)),
    in: parameter.in,
    name: key,
  }));
}

const hasProperties = ({ properties, items }: ApiSchema): boolean =>
  isRecord(properties) || (isRecord(items) && hasProperties(items));

/** By the documented properties, so that a class that holds itself gives a schema that does. */
const converted = new WeakMap<object, JsonSchema>();

function structureOf(api: ApiSchema): JsonSchema {
  const { properties, items, description, additionalProperties } = api;
  const own = { ...keywordsOf(api, {}), ...(textIn(description) && { description }) };
  if (!hasProperties(api)) return own;
  const nullable = api['nullable'] === true;
  if (!isRecord(properties)) return { ...own, nullable, type: 'array', items: structureOf(items as ApiSchema) };
  const taken = propertiesOf(api).filter(([, said]) => said['readOnly'] !== true);
  if (!converted.has(properties)) {
    converted.set(properties, {});
    for (const [key, said] of taken) converted.get(properties)![key] = structureOf(said);
  }
  return {
    ...own,
    nullable,
    type: 'object',
    properties: converted.get(properties),
    required: taken.filter(([, said]) => said['required']).map(([key]) => key),
    additionalProperties: additionalProperties !== false,
  };
}

/** Nothing where OpenAPI's defaults hold, since most documentation gives them no thought. */
export function styleOf({ style, explode, content, contentType }: ApiSchema): Style | undefined {
  const mediaTypes = isRecord(content) ? Object.keys(content) : [contentType];
  if (mediaTypes.includes('application/json')) return { as: 'json' };
  if (style === 'deepObject') return { as: 'brackets' };
  const name = textIn(style) ?? 'form';
  if (!Object.hasOwn(SEPARATORS, name)) return undefined;
  if (explode === true) return name === 'form' ? { as: 'spread' } : undefined;
  return explode === false || name !== 'form' ? { as: 'joined', separator: SEPARATORS[name]! } : undefined;
}

const isFile = (api: unknown): boolean => isRecord(api) && (api['format'] === 'binary' || api['type'] === 'file');

function inputOf(parameter: ApiParameter, isMultipart: boolean): DocumentedRequest['inputs'] {
  const { in: part, name, description, readOnly, items, isArray, type } = parameter;
  if ((part !== 'path' && part !== 'query' && part !== 'body' && part !== 'header') || readOnly === true) return [];
  const said = { key: name || undefined, required: parameter['required'] === true, description: textIn(description) };
  if (isFile(parameter) || isFile(items)) {
    const schema = { type: isArray || type === 'array' || isFile(items) ? 'array' : 'object' };
    return part === 'body' && name && isMultipart ? [{ ...said, in: 'file', schema }] : [];
  }
  if (part === 'header' && !name) return [];
  const key = part === 'header' ? name!.toLowerCase() : said.key;
  const schema = keywordsOf(parameter, {}) ?? {};
  const structure = hasProperties(parameter) ? structureOf(parameter) : undefined;
  return [{ ...said, in: part, key, schema, structure, style: name ? styleOf(parameter) : undefined }];
}

export function requestOf({ parameters, mediaTypes = [] }: Operation): DocumentedRequest {
  const isMultipart = mediaTypes.length === 0 || mediaTypes.some((type) => type.startsWith('multipart/'));
  return { inputs: parameters.flatMap(keysOf).flatMap((parameter) => inputOf(parameter, isMultipart)), mediaTypes };
}
