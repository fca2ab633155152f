import type { MethodInfo, ParameterFacts, ParameterInfo, Parser } from '@class2mcp/core';
import { isRecord } from '@class2mcp/core/internal';
import { type DocumentedInput, frameworkOf, type RoutePlugin } from '@class2mcp/core/internal/describe';
import route from '../route/index.js';
import { type ApiSchema, keywordsOf } from './to-json-schema.js';
import { nestSwagger } from '../nest/swagger.js';
import type { ApiParameter, Operation } from './operation.js';
import { routingControllersOpenApi } from '../routing-controllers/openapi.js';
import { tsoa } from '../tsoa/openapi.js';

const LIBRARIES = [nestSwagger, routingControllersOpenApi, tsoa];

const textIn = (value: unknown): string | undefined => (typeof value === 'string' && value.trim()) || undefined;

function operationOf(method: MethodInfo): Operation | undefined {
  return LIBRARIES.map((library) => library.operationOf(method)).find(Boolean);
}

/** Documentation names a parameter as the request does, which need not be as the code does. */
function documentationOf({ name, index, decorators }: ParameterInfo, method: MethodInfo): ApiParameter | undefined {
  const parameters = operationOf(method)?.parameters ?? [];
  if (parameters.length === 0) return undefined;
  const framework = frameworkOf(method.class, method.owner);
  const binding =
    framework && index !== undefined
      ? route.routes!.read(method, framework)?.bindingOf({ name, index, decorators })
      : undefined;
  if (!binding) return parameters.find((parameter) => parameter.name === name);
  if (binding.in === 'server' || binding.in === 'file') return undefined;
  const here = parameters.filter((parameter) => parameter.in === binding.in);
  if (binding.key === undefined) return here.find((parameter) => !parameter.name);
  return here.flatMap(keysOf).find((parameter) => parameter.name === binding.key);
}

/** A whole body or query as one parameter for each of its keys, where those are documented. */
function keysOf(parameter: ApiParameter): ApiParameter[] {
  const { name, properties, required } = parameter;
  if ((name && parameter.in !== 'body') || !isRecord(properties)) return [parameter];
  return Object.entries(properties as Record<string, ApiSchema>).map(([key, said]) => ({
    required: Array.isArray(required) && required.includes(key),
    ...said,
    in: parameter.in,
    name: key,
  }));
}

function factsOf(api: ApiSchema, { kind, direction, schema }: ParameterInfo): ParameterFacts {
  const hidden = api['hidden'] === true || (direction === 'input' && api['readOnly'] === true);

  return {
    name: kind === 'property' ? textIn(api['name']) : undefined,
    description: textIn(api['description']),
    // `true` is no answer: `@ApiQuery` records it when nothing was said, and `Partial<T>` keeps the decorators of `T`.
    required: api['required'] === false ? false : undefined,
    schema: keywordsOf(api, schema),
    exposed: hidden ? false : undefined,
  };
}

function inputOf(parameter: ApiParameter): DocumentedInput[] {
  const { in: place, name, required, description, format, readOnly } = parameter;
  if ((place !== 'path' && place !== 'query' && place !== 'body') || format === 'binary' || readOnly === true)
    return [];
  const schema = keywordsOf(parameter, {}) ?? {};
  return [{ in: place, key: name || undefined, required: required === true, description: textIn(description), schema }];
}

/** Reads @nestjs/swagger, routing-controllers-openapi and tsoa. */
const openapi: Parser & RoutePlugin = {
  documentedInputs: (method) => (operationOf(method)?.parameters ?? []).flatMap(keysOf).flatMap(inputOf),
  parseDescription(method) {
    const operation = operationOf(method);
    if (!operation) return undefined;
    const paragraphs = new Set([textIn(operation.summary), textIn(operation.description)]);
    return {
      description: [...paragraphs].filter(Boolean).join('\n\n') || undefined,
      exposed: operation.hidden || operation.deprecated === true ? false : undefined,
    };
  },
  parseParameter(info) {
    const { method } = info;
    const said = method
      ? [documentationOf(info, method), ...LIBRARIES.map((library) => library.parameterOf?.(info, method))]
      : LIBRARIES.map((library) => library.propertyOf(info));
    return said.some(Boolean) ? factsOf(Object.assign({}, ...said) as ApiSchema, info) : undefined;
  },
};

export default openapi;
