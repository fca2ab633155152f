import type { Class, ControllerInfo } from '@class2mcp/core';
import { lineage } from '@class2mcp/core/internal';
import {
  type InternalControllerReader,
  type InternalRoute,
  isRoutingController,
  ROUTING_CONTROLLERS_VERBS as VERBS,
  routingControllersDecorator as decoratorOf,
  routingControllersRecords as records,
} from '@class2mcp/core/internal/describe';
import { combine, type ControllerMethod, pathsIn, routesAt } from '../route/framework.js';
import { routingControllersInputs } from './inputs.js';

interface Action {
  target: Class;
  method: string;
  type: string;
  route?: string | RegExp;
}

/** It joins the two as they are written: `@Get(':id')` under `/users` answers `/users1`. */
function join(outer: string, inner: string): string {
  const path = outer + inner;
  return path.startsWith('/') ? path : `/${path}`;
}

function pathOf(base: string, route: Action['route'] = ''): string | RegExp {
  if (typeof route === 'string') return join(base, route);
  return base ? new RegExp(`^${join(base, route.source.replace(/^\^/, ''))}`) : route;
}

function fromRegistry(owner: Class, written: string[]): InternalRoute[] {
  const line = lineage(owner);
  const actions = records<Action>('actions').filter(({ target }) => line.includes(target));
  const bases = records<{ target: Class; route?: string }>('controllers').filter(({ target }) => target === owner);
  return [...new Set([...written, ...actions.map(({ method }) => method)])].flatMap((method) => {
    const named = actions.filter((action) => action.method === method);
    const nearest = line.find((each) => named.some(({ target }) => target === each));
    // Decorators run from the bottom up, and the one written first should be the one that is called.
    const own = named.filter(({ target }) => target === nearest).toReversed();
    const shared = {
      method,
      inputs: () => routingControllersInputs(owner, method),
      ...(!written.includes(method) && { mustBeNamed: true as const }),
    };
    return bases.flatMap(({ route: base = '' }) =>
      own.map(({ type, route }) => ({ ...shared, verb: type, path: pathOf(base, route) })),
    );
  });
}

/** For a controller that is not run because nothing of it is served. Its routes still must not be reached. */
function fromSource(controller: ControllerInfo, { name: method, decorators }: ControllerMethod): InternalRoute[] {
  const outer = pathsIn(decoratorOf(controller, 'Controller', 'JsonController')?.args ?? []);
  return decorators
    .filter((use) => decoratorOf({ decorators: [use] }, ...VERBS))
    .flatMap(({ name: verb, args }) => routesAt(combine(outer, pathsIn(args), join), { method, verb }));
}

const routingControllers: InternalControllerReader = {
  claims: isRoutingController,
  routes(controller) {
    const { owner, methods } = controller;
    const names = methods.map(({ name }) => name);
    return owner ? fromRegistry(owner, names) : methods.flatMap((method) => fromSource(controller, method));
  },
};

export default routingControllers;
