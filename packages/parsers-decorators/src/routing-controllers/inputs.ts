import type { Class } from '@class2mcp/core';
import { type InternalRouteInput, metadataOf, routingControllersRecords } from '@class2mcp/core/internal/describe';
import { requestFiles, requestInputs } from '../route/request.js';

interface Param {
  object: object;
  method: string;
  index: number;
  type: string;
  name?: string;
  required?: boolean;
  isArray?: boolean;
}

interface Use {
  target: Class;
  method?: string;
  middleware: { name: string };
  afterAction: boolean;
}

const PARTS: Record<string, InternalRouteInput['in']> = {
  param: 'path',
  params: 'path',
  query: 'query',
  queries: 'query',
  body: 'body',
  'body-param': 'body',
  header: 'header',
  file: 'file',
  files: 'file',
};

/** By the name of the middleware that body-parser makes. */
const MEDIA_TYPES: Record<string, string> = {
  jsonParser: 'application/json',
  urlencodedParser: 'application/x-www-form-urlencoded',
  textParser: 'text/plain',
};

const records = routingControllersRecords as <T>(list: string) => T[];

/** Those of the nearest class in `owner`'s line that has any. */
function paramsOf(owner: Class, method: string): Param[] {
  const named = records<Param>('params').filter((param) => param.method === method);
  for (let target: unknown = owner; target; target = Object.getPrototypeOf(target)) {
    const found = named.filter(({ object }) => object.constructor === target);
    if (found.length > 0) return found.toSorted((a, b) => a.index - b.index);
  }
  return [];
}

/** A `@JsonController` parses JSON. Any other controller parses text, and whatever its `@UseBefore` does. */
function mediaTypeOf(owner: Class, method: string, isString: boolean): string | undefined {
  const used = records<Use>('uses')
    .filter((use) => !use.afterAction && (use.target === owner || owner.prototype instanceof use.target))
    .filter((use) => use.method === undefined || use.method === method)
    .flatMap(({ middleware }) => (Object.hasOwn(MEDIA_TYPES, middleware.name) ? MEDIA_TYPES[middleware.name]! : []));
  const isJson = records<{ target: Class; type: string }>('controllers').some(
    ({ target, type }) => target === owner && type === 'json',
  );
  const taken = [...used, ...(isJson ? ['application/json'] : [])];
  const preferred = isString
    ? ['text/plain', 'application/json']
    : ['application/json', MEDIA_TYPES['urlencodedParser']!];
  return preferred.find((type) => taken.includes(type));
}

function inputOf(owner: Class, { type, index, name, required, isArray, object, method }: Param): InternalRouteInput[] {
  if (type === 'request' || type === 'context') return requestInputs(owner, method, index);
  if (!Object.hasOwn(PARTS, type)) return [];
  const input: InternalRouteInput = {
    in: PARTS[type]!,
    key: name || undefined,
    index,
    required: required || undefined,
  };
  const declared = metadataOf<unknown[]>('design:paramtypes', object, method)?.[index];
  if (input.in === 'file') return [{ ...input, schema: { type: type === 'files' ? 'array' : 'object' } }];
  // Whatever the signature says, it takes a request without a key that is not marked as required.
  if (type === 'query' || type === 'body-param') input.required = required === true;
  // It parses one query key as JSON itself, which keeps the numbers that brackets would turn into strings.
  if (type === 'query' && !isArray && declared !== Array) input.style = { as: 'json' };
  if (input.in === 'body') input.mediaType = mediaTypeOf(owner, method, type === 'body' && declared === String);
  return [input];
}

/** What a route of routing-controllers reads from a request. */
export function routingControllersInputs(owner: Class, method: string): InternalRouteInput[] {
  const params = paramsOf(owner, method);
  const inputs = params.flatMap((param) => inputOf(owner, param));
  if (inputs.some((input) => input.in === 'file')) return inputs;
  const takers = params.filter(({ type }) => type === 'request' || type === 'context');
  return [...inputs, ...takers.flatMap(({ index }) => requestFiles(owner, method, index))];
}
