import type { MethodInfo, ParameterInfo } from '@class2mcp/core';
import type { ApiSchema } from './to-json-schema.js';

/** A parameter, with the keywords of its `schema` beside its own. One with no name is the whole body or query. */
export interface ApiParameter extends ApiSchema {
  in?: string;
  name?: string;
}

/** What a library's documentation says of a method, in OpenAPI's terms. */
export interface Operation {
  summary?: unknown;
  description?: unknown;
  deprecated?: unknown;
  hidden?: boolean;
  parameters: ApiParameter[];
  /** Those that its body may have. */
  mediaTypes?: string[];
}

export interface ApiLibrary {
  operationOf(method: MethodInfo): Operation | undefined;
  propertyOf(property: ParameterInfo): ApiSchema | undefined;
  /** For a library that documents a parameter by its name in the code. */
  parameterOf?(parameter: ParameterInfo, method: MethodInfo): ApiSchema | undefined;
}

/** An OpenAPI operation object, as far as it is read. */
export interface OperationObject extends Omit<Operation, 'parameters'> {
  parameters?: ApiParameter[];
  requestBody?: ApiSchema & { content?: Record<string, ApiSchema> };
}

/** The `required` of a parameter is a flag, so the list of that name in its schema becomes `requiredKeys`. */
export function withSchema(parameter: ApiParameter): ApiParameter {
  const { required: requiredKeys, ...schema } = (parameter['schema'] ?? {}) as ApiSchema;
  const own = Object.entries(parameter).filter(([, value]) => value !== undefined);
  return { ...Object.fromEntries(own), ...schema, ...(Array.isArray(requiredKeys) && { requiredKeys }) };
}

export const mediaTypesOf = ({ requestBody }: OperationObject): string[] => Object.keys(requestBody?.content ?? {});

export function parametersOf({ parameters, requestBody }: OperationObject): ApiParameter[] {
  const { content = {}, ...body } = requestBody ?? {};
  const whole = requestBody
    ? [{ ...body, ...(content['application/json'] ?? Object.values(content)[0]), in: 'body' }]
    : [];
  return [...(Array.isArray(parameters) ? parameters : []), ...whole].filter(Boolean).map(withSchema);
}
