import type { MethodInfo, ParameterFacts, ParameterInfo } from '@class2mcp/core';
import type { InputHooks, RestatingParser } from '@class2mcp/core/internal/describe';
import { inputOf } from '../route/parameter.js';
import { keysOf, requestOf, styleOf, textIn } from './request.js';
import { type ApiSchema, keywordsOf } from './to-json-schema.js';
import { nestSwagger } from '../nest/swagger.js';
import type { ApiParameter, Operation } from './operation.js';
import { routingControllersOpenApi } from '../routing-controllers/openapi.js';
import { tsoa } from '../tsoa/openapi.js';

const LIBRARIES = [nestSwagger, routingControllersOpenApi, tsoa];

function operationOf(method: MethodInfo): Operation | undefined {
  return LIBRARIES.map((library) => library.operationOf(method)).find(Boolean);
}

/** Documentation names a parameter as the request does, which need not be as the code does. */
function documentationOf(info: ParameterInfo, method: MethodInfo): ApiParameter | undefined {
  const parameters = operationOf(method)?.parameters ?? [];
  const input = inputOf(info);
  if (!input) return parameters.find((parameter) => parameter.name === info.name);
  const here = parameters.filter((parameter) => parameter.in === input.in);
  if (input.key === undefined) return here.find((parameter) => !parameter.name);
  const fold = (name: string | undefined): string | undefined => (input.in === 'header' ? name?.toLowerCase() : name);
  return here.flatMap(keysOf).find((parameter) => fold(parameter.name) === fold(input.key));
}

/** A parameter that gets a number of a path or a query as text. Published as text, it would lose the number's rules. */
function numberSent(api: ApiSchema, info: ParameterInfo): ParameterFacts['wire'] {
  const part = inputOf(info)?.in;
  if (info.schema['type'] !== 'string' || (part !== 'path' && part !== 'query')) return undefined;
  const { type, examples: _examples, ...rules } = keywordsOf(api, {}) ?? {};
  return (type === 'integer' || type === 'number') && Object.keys(rules).length > 0 ? { type } : undefined;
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

/** Reads @nestjs/swagger, routing-controllers-openapi and tsoa. */
const openapi: RestatingParser & InputHooks = {
  restates: 'documentation',
  documentedRequest(method) {
    const operation = operationOf(method);
    return operation && requestOf(operation);
  },
  demands(property) {
    // The other libraries leave it to the type, or to the validators.
    const said = nestSwagger.propertyOf(property);
    return said && said['required'] !== false;
  },
  styleOf: (property) =>
    styleOf(Object.assign({}, ...LIBRARIES.map((library) => library.propertyOf(property))) as ApiSchema),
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
    if (!said.some(Boolean)) return undefined;
    const api = Object.assign({}, ...said) as ApiSchema;
    return { ...factsOf(api, info), wire: numberSent(api, info) };
  },
};

export default openapi;
