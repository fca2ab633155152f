import type { Class } from '@class2mcp/core';
import {
  fromOpenApiPath,
  type InternalRoute,
  type InternalRouteInput,
  joinPaths,
  metadataOf,
} from '@class2mcp/core/internal/describe';
import { standalone } from '../openapi/standalone.js';
import type { FrameworkReader } from '../route/framework.js';

interface Schema {
  type?: string;
  format?: string;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  $ref?: string;
  definitions?: object;
  /** Stands for the schema of a class, which LoopBack works out later. */
  'x-ts-type'?: unknown;
}

interface Body {
  description?: string;
  required?: boolean;
  content?: Record<string, { schema?: Schema }>;
}

interface Parameter extends Body {
  name: string;
  in: string;
  schema?: Schema;
}

interface Operation {
  summary?: string;
  description?: string;
  parameters?: Parameter[];
  requestBody?: Body;
  'x-operation-name'?: string;
  'x-visibility'?: string;
}

interface Endpoint {
  method: string;
  verb: string;
  path: string;
  spec?: Operation;
}

interface Api {
  basePath?: string;
  paths?: Record<string, Record<string, Operation>>;
}

const recorded = <T>(key: string, holder: unknown): T | undefined => metadataOf(`loopback:openapi-v3:${key}`, holder);
const ofMethod = <T>(key: string, owner: Class, method: string): T | undefined =>
  new Map(Object.entries(recorded<Record<string, T>>(key, owner.prototype) ?? {})).get(method);

/** Those of the methods' own decorators, and then those that `@api` lists. */
function endpointsOf(owner: Class): Endpoint[] {
  const decorated = Object.entries(recorded<Record<string, Endpoint>>('methods', owner.prototype) ?? {});
  const listed = Object.entries(recorded<Api>('class', owner)?.paths ?? {}).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([verb, spec]) => {
      const method = spec['x-operation-name'];
      return method ? { method, verb, path, spec } : [];
    }),
  );
  return [...decorated.map(([method, endpoint]) => ({ ...endpoint, method })), ...listed];
}

const namesClass = (part: Schema | undefined, whole: Schema): boolean =>
  Boolean(part?.['x-ts-type'] ?? (part?.$ref && !(part.definitions ?? whole.definitions)));

/** The parameter's type stands wherever the schema was only made from it. */
function schemaOf(schema: Schema | undefined, index: number | undefined): InternalRouteInput['schema'] {
  const { type: _type, items, ...rest } = schema ?? {};
  const isReflected =
    !schema || [schema, items].some((each) => namesClass(each, schema)) || (!items && !Object.keys(rest)[0]);
  return isReflected && index !== undefined ? undefined : standalone(schema ?? {});
}

function parameterInput(parameter: Parameter, index?: number): InternalRouteInput[] {
  const { name: key, in: part, content } = parameter;
  if (part !== 'path' && part !== 'query' && part !== 'header') return [];
  const asJson = content?.['application/json'];
  const required = part === 'path' || parameter.required === true;
  const schema = schemaOf(asJson?.schema ?? parameter.schema, index);
  return [{ in: part, key, index, required, schema, ...(asJson && { json: true }) }];
}

const isFile = (schema: Schema | undefined): boolean => schema?.format === 'binary';

/** The method gets the request itself, so no parameter shows the form's fields. */
function formInputs({ properties = {}, required = [] }: Schema = {}): InternalRouteInput[] {
  const inputs = Object.entries(properties).map(([key, schema]): InternalRouteInput => {
    const field = { key, required: required.includes(key) };
    if (isFile(schema.items)) return { ...field, in: 'file', schema: { type: 'array' } };
    return isFile(schema) ? { ...field, in: 'file' } : { ...field, in: 'body', schema: standalone(schema) };
  });
  return inputs.length > 0 ? inputs : [{ in: 'file' }];
}

function bodyInputs({ content = {}, required }: Body, index?: number): InternalRouteInput[] {
  const mediaType = 'application/json' in content ? 'application/json' : Object.keys(content)[0];
  const { schema } = content[mediaType ?? ''] ?? {};
  if (mediaType?.startsWith('multipart/')) return formInputs(schema);
  return [{ in: 'body', index, mediaType, required: required || undefined, schema: schemaOf(schema, index) }];
}

/** The decorators on parameters come before the operation's own lists, which lack positions. */
function inputsOf(owner: Class, { method, spec = {} }: Endpoint): InternalRouteInput[] {
  const parameters = ofMethod<(Parameter | undefined)[]>('parameters', owner, method);
  const bodies = ofMethod<(Body | undefined)[]>('request-body', owner, method);
  return [
    ...(parameters?.flatMap((each, index) => (each ? parameterInput(each, index) : [])) ??
      (spec.parameters ?? []).flatMap((each) => parameterInput(each))),
    ...(bodies?.flatMap((each, index) => (each ? bodyInputs(each, index) : [])) ??
      (spec.requestBody ? bodyInputs(spec.requestBody) : [])),
  ];
}

const loopback: FrameworkReader = {
  routes: ({ owner }) =>
    owner &&
    endpointsOf(owner).map((endpoint): InternalRoute => ({
      method: endpoint.method,
      verb: endpoint.verb,
      path: joinPaths(recorded<Api>('class', owner)?.basePath, fromOpenApiPath(endpoint.path)),
      inputs: () => inputsOf(owner, endpoint),
    })),
  documentationOf({ owner, name }) {
    const endpoint = endpointsOf(owner).find(({ method }) => method === name);
    if (!endpoint) return undefined;
    const { summary, description, 'x-visibility': own } = endpoint.spec ?? {};
    const visibility = ofMethod('methods:visibility', owner, name) ?? recorded('class:visibility', owner) ?? own;
    return { wording: [summary, description], hidden: visibility === 'undocumented' };
  },
};

export default loopback;
