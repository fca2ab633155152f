// Asks the plugins which classes are controllers, and what their routes are.
import type { ControllerInfo, Route, RouteInput } from '../../api/controllers.js';
import type { InternalControllerReader, InternalRoute } from '../../api/internal-controllers.js';
import { type Class, isRecord } from '../../api/json.js';
import type { Source } from '../../api/source.js';
import { addressFault, type RouteAddress, routeAddress } from '../../catalog/route.js';
import { failure } from '../plugins/chain.js';
import { WrongFacts } from '../plugins/facts.js';
import type { Plugin } from '../plugins/plugins.js';
import type { SourceClass } from '../source.js';
import type { RoutedMethod } from './routed-method.js';

export interface Controller {
  /** The one that claims it. */
  plugin: Plugin;
  info: ControllerInfo;
  /** By name. None if the plugin cannot say until the class's file has run. */
  methods: Map<string, RoutedMethod> | undefined;
}

const PARTS = ['path', 'query', 'body', 'header', 'file'];

export const readerOf = ({ parser }: Plugin): InternalControllerReader => parser.controllers!;

export function controllerInfo(declared: SourceClass, owner?: Class): ControllerInfo {
  const methods = declared
    .methods()
    .filter((method) => !method.static)
    .map((method) => ({
      name: method.name,
      inherited: method.declaredIn !== declared,
      decorators: method.decorators,
      location: method.location,
      get doc() {
        return method.doc;
      },
    }));
  return { owner, doc: declared.doc, decorators: declared.decorators, location: declared.location, methods };
}

/** As if it bore the decorators that its own are made of. */
export function unfolded<T extends Source>(source: T): T {
  return { ...source, decorators: source.decorators.flatMap((use) => use.calls ?? []) };
}

function ask<T>(plugin: Plugin, declared: SourceClass, question: () => T): T {
  try {
    return question();
  } catch (cause) {
    throw failure(plugin, cause, declared, declared.name);
  }
}

/** The first of the plugins that says that the class is a controller of its framework. */
export function claimantOf(plugins: Plugin[], declared: SourceClass, info: ControllerInfo): Plugin | undefined {
  return plugins.find((plugin) =>
    ask(plugin, declared, () => {
      const answer: unknown = readerOf(plugin).claims(info);
      if (answer instanceof Promise) throw new WrongFacts('"claims" must answer at once, not with a promise');
      return answer;
    }),
  );
}

function routeFault(route: Route): string | undefined {
  const fault = addressFault(route);
  if (fault) return fault;
  if (typeof route.method !== 'string' || !route.method) return `a route's "method" must be a method's name`;
  if (typeof (route.refusal ?? '') !== 'string') return `a route's "refusal" must be a string`;
  return route.inputs === undefined || typeof route.inputs === 'function'
    ? undefined
    : `a route's "inputs" must be a function that gives them`;
}

function inputFault(input: RouteInput): string | undefined {
  if (!isRecord(input as unknown) || !PARTS.includes(input.in)) {
    return `an input's "in" must be one of ${PARTS.join(', ')}`;
  }
  const { key = '', index = 0, schema = {} } = input;
  if (typeof key !== 'string') return `an input's "key" must be a string`;
  if (!Number.isInteger(index) || index < 0) return `an input's "index" must be a parameter's position`;
  return Object(schema) === schema ? undefined : `an input's "schema" must be a JSON Schema or a Standard Schema`;
}

function checked<T>(list: T[] | undefined, what: string, faultOf: (item: T) => string | undefined): T[] {
  const fault = Array.isArray(list) ? list.map(faultOf).find(Boolean) : `"${what}" must give a list`;
  if (fault) throw new WrongFacts(fault);
  return list!;
}

/** Routes that differ only in their version are one address. */
function addressesOf(routes: InternalRoute[]): RouteAddress[] {
  const addresses = new Map<string, RouteAddress>();
  for (const address of routes.filter(({ hasNoPath }) => !hasNoPath).map(routeAddress)) {
    const key = JSON.stringify({ ...address, versions: address.versions !== undefined });
    const same = addresses.get(key);
    if (same) same.versions?.push(...address.versions!);
    else addresses.set(key, address);
  }
  return [...addresses.values()];
}

export function readController(plugin: Plugin, declared: SourceClass, info: ControllerInfo): Controller {
  const routes = ask(plugin, declared, () => {
    const said = readerOf(plugin).routes(info);
    return said === undefined && !info.owner ? undefined : checked(said, 'routes', routeFault);
  });
  const methodOf = (name: string): [string, RoutedMethod] => {
    const own = routes!.filter(({ method }) => method === name);
    const first = own[0]!;
    const inputs: Route['inputs'] = (parameters) =>
      ask(plugin, declared, () => (first.inputs ? checked(first.inputs(parameters), 'inputs', inputFault) : []));
    return [name, { first, addresses: addressesOf(own), refusal: own.find(({ refusal }) => refusal)?.refusal, inputs }];
  };
  return { plugin, info, methods: routes && new Map([...new Set(routes.map(({ method }) => method))].map(methodOf)) };
}
