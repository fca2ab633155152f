import type { Class } from '@class2mcp/core';
import { isRecord } from '@class2mcp/core/internal';
import { metadataOf } from '@class2mcp/core/internal/describe';
import type { ApiSchema } from '../openapi/to-json-schema.js';
import { type ApiLibrary, mediaTypesOf, type OperationObject, parametersOf } from '../openapi/operation.js';

const OPERATION = 'routing-controllers-openapi:OpenAPI';
const PROPERTY = 'class-validator-jsonschema:JSONSchema';

/** The key is a symbol that the library keeps to itself. */
function recorded(description: string, owner: Class | undefined, property?: string): unknown[] {
  const { getMetadataKeys } = Reflect as { getMetadataKeys?: (target: Class, property?: string) => unknown[] };
  const keys = (owner && getMetadataKeys?.(owner, property)) ?? [];
  const own = keys.filter((key) => typeof key === 'symbol' && key.description === description);
  return own.flatMap((key) => metadataOf(key, owner, property));
}

/** Each is an object, or a function from the description so far to a new one. */
function merge(parts: unknown[], start: ApiSchema, context: unknown): ApiSchema | undefined {
  if (parts.length === 0) return undefined;
  return parts.reduce<ApiSchema>((merged, part) => {
    try {
      const said: unknown = typeof part === 'function' ? part(merged, context) : part;
      return isRecord(said) ? { ...merged, ...said } : merged;
    } catch {
      // It wants more of the generated document than there is here, as `@ResponseSchema` does.
      return merged;
    }
  }, start);
}

export const routingControllersOpenApi: ApiLibrary = {
  operationOf({ owner, name }) {
    const parts = [...recorded(OPERATION, owner), ...recorded(OPERATION, owner, name)];
    const route = { action: { target: owner, method: name }, controller: { target: owner }, options: {}, params: [] };
    const operation = merge(parts, { parameters: [], responses: {} }, route) as OperationObject | undefined;
    return operation && { ...operation, parameters: parametersOf(operation), mediaTypes: mediaTypesOf(operation) };
  },
  propertyOf: ({ owner, name }) => merge(recorded(PROPERTY, owner, name), {}, {}),
};
