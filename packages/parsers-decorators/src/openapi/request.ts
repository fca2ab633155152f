// The parts of a request that an operation documents.
import { isRecord } from '@class2mcp/core/internal';
import type { DocumentedRequest, Style } from '@class2mcp/core/internal/describe';
import type { ApiParameter, Operation } from './operation.js';
import { type ApiSchema, keywordsOf } from './to-json-schema.js';

const SEPARATORS: Record<string, string> = { form: ',', spaceDelimited: ' ', pipeDelimited: '|' };

export const textIn = (value: unknown): string | undefined => (typeof value === 'string' && value.trim()) || undefined;

/** A whole body or query as one parameter for each of its keys, where those are documented. */
export function keysOf(parameter: ApiParameter): ApiParameter[] {
  const { name, properties, required, encoding } = parameter;
  if ((name && parameter.in !== 'body') || !isRecord(properties)) return [parameter];
  return Object.entries(properties as Record<string, ApiSchema>).map(([key, said]) => ({
    required: Array.isArray(required) && required.includes(key),
    ...said,
    ...(isRecord(encoding) && (encoding[key] as ApiSchema | undefined)),
    in: parameter.in,
    name: key,
  }));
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
  return [
    { ...said, in: part, key, schema: keywordsOf(parameter, {}) ?? {}, style: name ? styleOf(parameter) : undefined },
  ];
}

export function requestOf({ parameters, mediaTypes = [] }: Operation): DocumentedRequest {
  const isMultipart = mediaTypes.length === 0 || mediaTypes.some((type) => type.startsWith('multipart/'));
  return { inputs: parameters.flatMap(keysOf).flatMap((parameter) => inputOf(parameter, isMultipart)), mediaTypes };
}
