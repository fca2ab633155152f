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

/** One object for each class, so that a class may hold itself. */
const documentedClasses = new WeakMap<Class, Record<string, ApiSchema>>();

function propertiesOf(type: unknown): Record<string, ApiSchema> | undefined {
  const keys = typeof type === 'function' && metadataOf<string[]>('swagger/apiModelPropertiesArray', type.prototype);
  if (!keys || documentedClasses.has(type as Class)) return documentedClasses.get(type as Class);
  const properties: Record<string, ApiSchema> = {};
  documentedClasses.set(type as Class, properties);
  for (const key of keys.map((each) => each.slice(1))) {
    const said = propertyMetadata(type as Class, key);
    properties[(said?.['name'] as string | undefined) ?? key] = withProperties({ required: true, ...said });
  }
  return properties;
}

/** `@ApiBody({ type: Login })` and `@ApiQuery({ type: Paging })` give their keys as a class. */
function withProperties(said: ApiParameter): ApiParameter {
  // As Swagger does, this knows `type: () => Login` by the name that the function gets.
  const isLazy = typeof said['type'] === 'function' && said['type'].name === 'type';
  const type: unknown = isLazy ? (said['type'] as () => unknown)() : said['type'];
  const properties = propertiesOf(Array.isArray(type) ? type[0] : type);
  if (!properties) return said;
  const isList = said['isArray'] === true || Array.isArray(type);
  return isList ? { ...said, isArray: false, type: 'array', items: { properties } } : { ...said, properties };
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
