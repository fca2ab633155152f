import type { Class } from '@class2mcp/core';
import { isRecord } from '@class2mcp/core/internal';
import { metadataOf, methodOf } from '@class2mcp/core/internal/describe';
import type { ApiSchema } from '../openapi/to-json-schema.js';
import {
  type ApiLibrary,
  type ApiParameter,
  mediaTypesOf,
  type OperationObject,
  parametersOf,
  withSchema,
} from '../openapi/operation.js';
import { nestArguments } from './inputs.js';

const PROPERTY_DECORATORS: Record<string, ApiSchema> = {
  ApiProperty: {},
  ApiPropertyOptional: { required: false },
  ApiResponseProperty: { readOnly: true },
  ApiHideProperty: { hidden: true },
};

const propertyMetadata = (owner: Class | undefined, name: string): ApiSchema | undefined =>
  metadataOf('swagger/apiModelProperties', owner?.prototype, name);

/** `@ApiBody({ type: Login })` and `@ApiQuery({ type: Paging })` give their keys as a class. */
function withProperties(parameter: ApiParameter): ApiParameter {
  const { type } = parameter;
  const keys =
    typeof type === 'function' ? metadataOf<string[]>('swagger/apiModelPropertiesArray', type.prototype) : undefined;
  if (!keys || parameter['isArray']) return parameter;
  const properties = keys.map((key): [string, ApiSchema] => {
    const said = propertyMetadata(type as Class, key.slice(1));
    return [(said?.['name'] as string | undefined) ?? key.slice(1), { required: true, ...said }];
  });
  return { ...parameter, properties: Object.fromEntries(properties) };
}

/** Without `@ApiBody`, the class of the `@Body()` parameter documents the body, and so may name its files. */
function reflectedBody(owner: Class, method: string): ApiParameter[] {
  const whole = nestArguments(owner, method).find(({ kind, data }) => kind === 'body' && !data);
  const type = whole && metadataOf<unknown[]>('design:paramtypes', owner.prototype, method)?.[whole.index];
  return [withProperties({ in: 'body', type })].filter(({ properties }) => properties);
}

export const nestSwagger: ApiLibrary = {
  operationOf({ owner, name }) {
    const handler = methodOf(owner, name);
    const operation = metadataOf<OperationObject>('swagger/apiOperation', handler);
    const parameters = metadataOf<ApiParameter[]>('swagger/apiParameters', handler);
    const hidden =
      metadataOf<{ disable: boolean }>('swagger/apiExcludeEndpoint', handler)?.disable ||
      metadataOf<boolean[]>('swagger/apiExcludeController', owner)?.[0];
    const headers = metadataOf<ApiParameter[]>('swagger/apiHeaders', owner);
    const consumes = metadataOf<string[]>('swagger/apiConsumes', handler) ?? metadataOf('swagger/apiConsumes', owner);
    if (!operation && !parameters && !hidden && !headers && !consumes) return undefined;
    // Decorators run from the bottom up, and the method's own before its class's.
    const own = [...(parameters ?? []), ...(headers ?? [])].map(withSchema).map(withProperties);
    const mediaTypes = consumes ?? mediaTypesOf(operation ?? {});
    const isUpload = mediaTypes.some((type) => type.startsWith('multipart/'));
    if (isUpload && !own.some((parameter) => parameter.in === 'body')) own.push(...reflectedBody(owner, name));
    return { ...operation, hidden, mediaTypes, parameters: [...own, ...parametersOf(operation ?? {})] };
  },
  propertyOf({ owner, name, decorators }) {
    // The source serves for a class that cannot be reached, and for `@ApiHideProperty`, which records nothing.
    const written = decorators
      .filter((use) => use.from === '@nestjs/swagger' && Object.hasOwn(PROPERTY_DECORATORS, use.name))
      .map((use) => ({ ...(isRecord(use.args[0]) && use.args[0]), ...PROPERTY_DECORATORS[use.name] }));
    const recorded = propertyMetadata(owner, name);
    return recorded || written.length > 0 ? (Object.assign({}, ...written, recorded) as ApiSchema) : undefined;
  },
};
