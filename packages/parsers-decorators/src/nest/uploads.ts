// The form fields of Nest's file interceptors. Each keeps its field's name in a closure and shows it only to multer, so
// the interceptor is run against a stand-in for its private member `multer`. For one that does not use multer, as on
// Fastify, the source is read.
import type { Class, DecoratorUse } from '@class2mcp/core';
import { type InternalRouteInput, metadataOf, methodOf } from '@class2mcp/core/internal/describe';

interface Interceptor {
  intercept?: (this: object, context: object, next: object) => unknown;
}

interface Field {
  name: string;
  maxCount?: number;
}

const list = (maxItems?: number): InternalRouteInput['schema'] => ({ type: 'array', ...(maxItems && { maxItems }) });
const ONE = { type: 'object' };

/** The inputs that each of multer's methods stands for. */
const METHODS = {
  single: (key: string) => [{ in: 'file', key, schema: ONE }],
  array: (key: string, most?: number) => [{ in: 'file', key, schema: list(most) }],
  fields: (fields: Field[]) =>
    fields.map(({ name, maxCount }) => ({
      in: 'file',
      key: name,
      schema: maxCount === 1 ? ONE : list(maxCount),
      required: false,
    })),
  any: () => [{ in: 'file', key: 'files', anyKey: true, schema: list() }],
  none: () => [],
} satisfies Record<string, (...args: never[]) => InternalRouteInput[]>;

function uploadsOfInterceptor(interceptor: unknown): InternalRouteInput[] | undefined {
  const { intercept } = Object(typeof interceptor === 'function' ? interceptor.prototype : interceptor) as Interceptor;
  if (!/\bthis\.multer\b/.test(String(intercept))) return undefined;
  let found: InternalRouteInput[] | undefined;
  const recorders = Object.entries(METHODS).map(([name, inputsOf]) => {
    const record = (...args: never[]): never => {
      found = (inputsOf as (...given: never[]) => InternalRouteInput[])(...args);
      throw new Error('Nothing more of the interceptor is to run.');
    };
    return [name, record];
  });
  const context = { switchToHttp: () => ({ getRequest: () => ({}), getResponse: () => ({}) }) };
  const run = async (): Promise<unknown> => intercept!.call({ multer: Object.fromEntries(recorders) }, context, {});
  run().catch(() => {});
  return found;
}

/** Multer's method, by the end of an interceptor's name. Those for Fastify are named, and take arguments, as Nest's own. */
const NAMES: [RegExp, keyof typeof METHODS][] = [
  [/AnyFiles(?:Fastify)?Interceptor$/, 'any'],
  [/NoFiles(?:Fastify)?Interceptor$/, 'none'],
  [/FileFields(?:Fastify)?Interceptor$/, 'fields'],
  [/Files(?:Fastify)?Interceptor$/, 'array'],
  [/File(?:Stream|Fastify)?Interceptor$/, 'single'],
];

function uploadsOfCall({ name, args: [first, second] }: DecoratorUse): InternalRouteInput[] | undefined {
  const [, method] = NAMES.find(([pattern]) => pattern.test(name)) ?? [];
  if (method === 'any' || method === 'none') return METHODS[method]();
  if (method === 'fields') {
    const isSpelled = Array.isArray(first) && first.every((field?: Field) => typeof field?.name === 'string');
    return isSpelled ? METHODS.fields(first) : undefined;
  }
  return method && typeof first === 'string'
    ? METHODS[method](first, typeof second === 'number' ? second : undefined)
    : undefined;
}

/** Nothing if no interceptor of the route is known to read a multipart body. */
export function uploadsOf(owner: Class, method: string, decorators: DecoratorUse[]): InternalRouteInput[] | undefined {
  const interceptors = [owner, methodOf(owner, method)].flatMap(
    (target) => metadataOf<unknown[]>('__interceptors__', target) ?? [],
  );
  if (interceptors.length === 0) return undefined;
  const written = decorators.flatMap(({ calls = [] }) => calls);
  return interceptors.map(uploadsOfInterceptor).find(Boolean) ?? written.map(uploadsOfCall).find(Boolean);
}
