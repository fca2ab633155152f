import type { Class } from '@class2mcp/core';
import type { RouteAddress } from '@class2mcp/core/internal';
import {
  type Binding,
  decoratorOf,
  type RouteFacts,
  type RouteMethod,
  routingControllersRecords as records,
} from '@class2mcp/core/internal/describe';
import { combine, type FrameworkReader, pathsIn } from '../route/framework.js';

interface Action {
  target: Class;
  method: string;
  type: string;
  route?: string | RegExp;
}

interface Param {
  object: object;
  method: string;
  index: number;
  type: string;
  name?: string;
  required?: boolean;
}

const FRAMEWORK = 'routing-controllers';
const DECORATORS = ['Get', 'Post', 'Put', 'Patch', 'Delete', 'Head', 'All'];
const PLACES: Record<string, 'path' | 'query' | 'body'> = {
  param: 'path',
  params: 'path',
  query: 'query',
  queries: 'query',
  body: 'body',
  'body-param': 'body',
};

/** The records of the nearest class in `owner`'s line that has any. */
function nearest<T>(owner: Class | undefined, of: (target: Class) => T[]): T[] {
  for (let target = owner; target; target = Object.getPrototypeOf(target) as Class | undefined) {
    const found = of(target);
    if (found.length > 0) return found;
  }
  return [];
}

function paramAt({ owner, name }: RouteMethod, index: number): Param | undefined {
  const named = records<Param>('params').filter(({ method }) => method === name);
  const params = nearest(owner, (target) => named.filter(({ object }) => object.constructor === target));
  return params.find((param) => param.index === index);
}

function bindingOf({ type = '', name }: Partial<Param> = {}): Binding {
  if (type === 'file' || type === 'files') return { in: 'file' };
  const place = PLACES[type];
  // It parses one query key as JSON itself, which keeps the numbers that brackets would turn into strings.
  return place ? { in: place, key: name || undefined, json: type === 'query' } : { in: 'server' };
}

/** It joins the two as they are written: `@Get(':id')` under `/users` answers `/users1`. */
function join(outer: string, inner: string): string {
  const path = outer + inner;
  return path.startsWith('/') ? path : `/${path}`;
}

function addressOf(base: string, { type, route = '' }: Action): RouteAddress {
  const verb = type.toUpperCase();
  if (typeof route === 'string') return { framework: FRAMEWORK, verb, path: join(base, route) };
  const path = base ? `^${join(base, route.source.replace(/^\^/, ''))}` : route.source;
  return { framework: FRAMEWORK, verb, path, regex: true };
}

function fromRegistry(method: RouteMethod, owner: Class): RouteFacts | undefined {
  const named = records<Action>('actions').filter((action) => action.method === method.name);
  const actions = nearest(owner, (target) => named.filter((action) => action.target === target));
  if (actions.length === 0) return undefined;
  const controllers = records<{ target: Class; route?: string }>('controllers').filter(
    ({ target }) => target === owner,
  );
  return {
    // Decorators run from the bottom up, and the one written first should be the one that is called.
    addresses: controllers.flatMap(({ route = '' }) => actions.toReversed().map((action) => addressOf(route, action))),
    bindingOf: ({ index }) => bindingOf(paramAt(method, index)),
  };
}

/** For a controller that is not run because nothing of it is served. Its routes still must not be reached. */
function fromSource(method: RouteMethod): RouteFacts | undefined {
  const routes = method.decorators.filter((use) => decoratorOf({ decorators: [use] }, FRAMEWORK, ...DECORATORS));
  if (routes.length === 0) return undefined;
  const outer = pathsIn(decoratorOf(method.class, FRAMEWORK, 'Controller', 'JsonController')?.args ?? []);
  const addresses = routes.flatMap(({ name, args }) =>
    combine(outer, pathsIn(args), join).map((path): RouteAddress => ({
      framework: FRAMEWORK,
      verb: name.toUpperCase(),
      path,
    })),
  );
  return { addresses, bindingOf: () => ({ in: 'server' }) };
}

export const routingControllers: FrameworkReader = {
  read: (method) => (method.owner ? fromRegistry(method, method.owner) : fromSource(method)),
  factsOf(method, { index }) {
    const { type, required } = paramAt(method, index) ?? {};
    // Whatever the signature says, it takes a request without a key that is not marked as required.
    return { required: type === 'query' || type === 'body-param' ? required === true : required || undefined };
  },
};
