import type { Class } from '@class2mcp/core';
import { lineage } from '@class2mcp/core/internal';
import {
  type InternalRoute,
  type InternalRouteInput,
  joinPaths,
  metadataOf,
  methodNames,
  requireMembers,
} from '@class2mcp/core/internal/describe';
import { standalone } from '../openapi/standalone.js';
import type { FrameworkReader } from '../route/framework.js';
import { requestInputs } from '../route/request.js';

interface Store {
  get<T>(key: string): T | undefined;
}

/** Ts.ED's `JsonParameterStore`. */
interface Parameter {
  index: number;
  paramType?: string;
  expression?: string;
  required: boolean;
  isClass: boolean;
  isArray: boolean;
  type: unknown;
  /** Earlier versions keep its groups here, and later ones on its schema. */
  parameter: { groups?: string[] };
  schema: { getGroups?(): string[] | undefined };
}

/** Its `JsonClassStore`. */
interface Model {
  children: Map<string, unknown>;
  schema: { toJSON(options: object): object };
}

/** Its `JsonMethodStore`. */
interface Method extends Store {
  children: Map<number, Parameter>;
  operation: Store & { operationPaths: Map<string, { method: string; path: string | RegExp }> };
}

const PARTS: Record<string, InternalRouteInput['in']> = {
  PATH: 'path',
  QUERY: 'query',
  BODY: 'body',
  HEADER: 'header',
};
const REQUESTS = ['REQUEST', 'REQ', 'PLATFORM_REQUEST', 'NODE_REQUEST', '$CTX'];
const WAY_OUT = 'Or leave its controllers out with "exclude".';

const classStore = (owner: Class): Store | undefined => metadataOf('tsed:class:store', owner);

/** What its decorators recorded of a method, and of each that it overrides. */
function recordsOf(owner: Class, name: string): Method[] {
  const stores = lineage(owner).flatMap((each) => [each, each.prototype].map((holder) => storeOn(holder, name)));
  const records = [...new Set(stores)].flatMap((store) => store?.get<Method>('JsonEntityStore') ?? []);
  const members = {
    'operation.operationPaths': records.every(({ operation }) => operation?.operationPaths),
    children: records.every(({ children }) => children),
  };
  requireMembers('Ts.ED', members, WAY_OUT);
  return records;
}

const storeOn = (holder: object, name: string): Store | undefined => metadataOf('tsed:method:store', holder, name);

const modelOf = (type: Class): Model | undefined => classStore(type)?.get('JsonEntityStore');

/** The schema that Ts.ED validates a model with, which knows its aliases and its groups. */
function schemaOf({ isClass, isArray, type, schema, parameter }: Parameter): InternalRouteInput['schema'] {
  if (!isClass || !lineage(type as Class).some((each) => modelOf(each)?.children.size)) return undefined;
  const components = { schemas: {} };
  const groups = schema.getGroups?.() ?? parameter.groups ?? [];
  const made = modelOf(type as Class)!.schema.toJSON({ groups, components, endpoint: true, inlineEnums: true });
  const model = standalone({ ...made, definitions: components.schemas });
  return isArray ? { type: 'array', items: model } : model;
}

function inputOf(owner: Class, method: string, parameter: Parameter): InternalRouteInput[] {
  const { index, paramType = '', expression, isArray } = parameter;
  const required = parameter.required || undefined;
  if (REQUESTS.includes(paramType)) return expression ? [] : requestInputs(owner, method, index);
  if (paramType === 'RAW_BODY') return [{ in: 'body', index, schema: { type: 'string' }, mediaType: 'text/plain' }];
  if (paramType === 'FILES') {
    // One file is the first of its field: `avatar.0`.
    const key = expression?.replace(/(?:^|\.)0$/, '') || undefined;
    return [{ in: 'file', key, index, required, schema: { type: isArray ? 'array' : 'object' } }];
  }
  const part = Object.hasOwn(PARTS, paramType) ? PARTS[paramType] : undefined;
  if (!part) return [];
  const schema = part === 'body' || part === 'query' ? schemaOf(parameter) : undefined;
  return [{ in: part, key: expression || undefined, index, required, schema }];
}

function routesOf(owner: Class, method: string): InternalRoute[] {
  const records = recordsOf(owner, method);
  const paths = [...(records[0]?.operation.operationPaths.values() ?? [])].filter(({ method: verb }) => verb);
  const parameters = [...(records.find(({ children }) => children.size > 0)?.children.values() ?? [])];
  const isNested = parameters.some(
    ({ paramType, expression }) => (paramType === 'BODY' || paramType === 'QUERY') && expression?.includes('.'),
  );
  const shared = {
    method,
    refusal: isNested ? 'reads a nested key of its request, such as "user.name"' : undefined,
    inputs: () => parameters.toSorted((a, b) => a.index - b.index).flatMap((each) => inputOf(owner, method, each)),
  };
  const bases = [classStore(owner)?.get<string | RegExp | (string | RegExp)[]>('path') ?? '/'].flat();
  // Decorators run from the bottom up, and the one written first should be the one that is called.
  return paths.toReversed().flatMap(({ method: verb, path }) =>
    bases.map((base) => {
      const pattern = [path, base].find((each) => typeof each !== 'string');
      return { ...shared, verb, path: pattern ?? joinPaths(base as string, path as string) };
    }),
  );
}

const tsed: FrameworkReader = {
  routes({ owner, methods }) {
    if (!owner) return undefined;
    const names = new Set([...methods.map(({ name }) => name), ...methodNames(owner)]);
    return [...names].flatMap((name) => routesOf(owner, name));
  },
  // Where a controller is mounted, and which is its parent, only the application knows.
  mayMove: () => true,
  documentationOf({ owner, name }) {
    const [record] = recordsOf(owner, name);
    if (!record) return undefined;
    const hidden = Boolean(record.get('hidden') ?? classStore(owner)?.get('hidden'));
    return { wording: [record.operation.get('summary'), record.operation.get('description')], hidden };
  },
};

export default tsed;
