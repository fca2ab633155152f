import type { Class, ParameterFacts } from '@class2mcp/core';
import { isRecord, type RouteAddress } from '@class2mcp/core/internal';
import {
  type Binding,
  decoratorOf,
  joinPaths,
  metadataOf,
  methodOf,
  NEST_VERBS,
  nestRouteOf,
  type RouteFacts,
  type RouteMethod,
  versionsOf,
} from '@class2mcp/core/internal/describe';
import { combine, type FrameworkReader, pathsIn } from '../route/framework.js';

interface RecordedArgument {
  index: number;
  data?: unknown;
  pipes?: unknown[];
}

/** By Nest's `RouteParamtypes`. The server supplies every other kind, custom decorators included. */
const PLACES: Record<string, Binding['in']> = { 3: 'body', 4: 'query', 5: 'path', 8: 'file', 9: 'file' };
const DECORATORS = [...NEST_VERBS.map((verb) => verb[0] + verb.slice(1).toLowerCase()), 'Sse'];

function argumentAt(
  { owner, name }: RouteMethod,
  index: number,
): (RecordedArgument & { in: Binding['in'] }) | undefined {
  const recorded = Object.entries(metadataOf<Record<string, RecordedArgument>>('__routeArguments__', owner, name) ?? {})
    .filter(([, argument]) => argument.index === index)
    .map(([key, argument]) => ({ ...argument, in: PLACES[key.split(':')[0]!] ?? 'server' }));
  return recorded.find((argument) => argument.in === 'server') ?? recorded[0];
}

function bindingAt(method: RouteMethod, index: number): Binding {
  const argument = argumentAt(method, index);
  if (!argument || argument.in === 'server') return { in: 'server' };
  if (argument.in === 'file') return { in: 'file' };
  return { in: argument.in, key: (typeof argument.data === 'string' && argument.data) || undefined };
}

function refusalOf(handler: unknown): string | undefined {
  if (metadataOf('__sse__', handler)) return 'is a stream of server-sent events, which has no last value';
  // On Fastify a route reads its file from the request, so only its documentation shows it.
  const consumes = metadataOf<string[]>('swagger/apiConsumes', handler);
  return consumes?.length && consumes.every((type) => type.startsWith('multipart/')) ? 'takes a file' : undefined;
}

function fromMetadata(method: RouteMethod, owner: Class): RouteFacts | undefined {
  const route = nestRouteOf(owner, method.name);
  if (!route) return undefined;
  const { host, controllerPaths, methodPaths, methodVersion, controllerVersion } = route;
  const shared = {
    verb: NEST_VERBS[route.method] ?? 'ALL',
    versions: versionsOf(methodVersion || controllerVersion),
    host,
  };

  return {
    addresses: combine(controllerPaths, methodPaths, joinPaths).map((path) => ({ framework: 'nest', path, ...shared })),
    refusal: refusalOf(methodOf(owner, method.name)),
    bindingOf: ({ index }) => bindingAt(method, index),
  };
}

/** For a controller that is not run because nothing of it is served. Its routes still must not be reached. */
function fromSource(method: RouteMethod): RouteFacts | undefined {
  const route = decoratorOf(method, 'nest', ...DECORATORS);
  if (!route) return undefined;
  const { args = [] } = decoratorOf(method.class, 'nest', 'Controller') ?? {};
  const options = isRecord(args[0]) ? args[0] : undefined;
  const outer = pathsIn(options ? ('path' in options ? [options['path']] : []) : args);
  const version = decoratorOf(method, 'nest', 'Version')?.args[0] ?? options?.['version'];
  const verb = route.name === 'Sse' ? 'GET' : route.name.toUpperCase();
  const versions =
    version === undefined ? undefined : [version].flat().map((one) => (typeof one === 'string' ? one : null));
  const addressOf = (path: string): RouteAddress => ({ framework: 'nest', verb, path, versions });
  return {
    addresses: combine(outer, pathsIn(route.args), joinPaths).map(addressOf),
    bindingOf: () => ({ in: 'server' }),
  };
}

function factsOfPipe(pipe: unknown): ParameterFacts {
  const name = typeof pipe === 'function' ? pipe.name : (pipe as object | undefined)?.constructor.name;
  const { defaultValue, options } = (isRecord(pipe) ? pipe : {}) as {
    defaultValue?: unknown;
    options?: { optional?: boolean };
  };
  if (name === 'DefaultValuePipe') {
    const constant = ['string', 'number', 'boolean'].includes(typeof defaultValue);
    return { required: false, schema: constant ? { default: defaultValue } : {} };
  }
  if (!name || !/^Parse(?:Int|Float|Bool|UUID|Enum|Array|Date)Pipe$/.test(name)) return {};
  const schema = { ParseIntPipe: { type: 'integer' }, ParseUUIDPipe: { format: 'uuid' } }[name];
  return { required: options?.optional ? false : undefined, schema };
}

export const nest: FrameworkReader = {
  read: (method) => (method.owner ? fromMetadata(method, method.owner) : fromSource(method)),
  factsOf(method, { index }) {
    const said = (argumentAt(method, index)?.pipes ?? []).map(factsOfPipe);
    const required = said.some((facts) => facts.required === false) ? false : undefined;
    return { required, schema: Object.assign({}, ...said.map(({ schema }) => schema)) as ParameterFacts['schema'] };
  },
};
