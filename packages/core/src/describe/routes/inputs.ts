import { ProjectError } from '../../api/errors/problem.js';
import type { RouteAddress } from '../../catalog/route.js';
import type { RoutePlace } from '../../catalog/route-call.js';
import type { SourceParameter, SourceType } from '../source.js';
import { parsePath, UNNAMED_VARIABLE, variablesOf } from '../../call/routes/path-pattern.js';
import type { DocumentedInput, RouteFacts } from './reader.js';

/** A part of the request that the model supplies. One that no parameter of the method stands for has no `index`. */
export interface RequestInput {
  source: SourceParameter;
  index?: number;
  place: RoutePlace;
  json?: boolean;
  documented?: DocumentedInput;
}

const ANY: SourceType = { kind: 'any' };
const STRING: SourceType = { kind: 'string' };
const ANY_OBJECT: SourceType = { kind: 'object', properties: [], rest: ANY };
const ANY_BODY: SourceType = { kind: 'union', members: [ANY_OBJECT, { kind: 'array', items: ANY }] };
const PATH_KINDS = ['string', 'number', 'boolean', 'enum', 'date', 'bigint', 'url'];

export function unsupportedRoute(refusal: string): ProjectError {
  const fix = 'Leave it out with `exclude` or @McpIgnore(). It stays a REST route.';
  return new ProjectError({
    code: 'unsupported-route',
    message: `This route ${refusal}, so no tool can stand for it.`,
    fix,
  });
}

const methodsOf = (type: SourceType): SourceType[] =>
  (type.kind === 'union' ? type.members : [type]).filter(({ kind }) => kind !== 'undefined' && kind !== 'null');

const keysOf = (type: SourceType): string[] =>
  methodsOf(type).flatMap((member) => (member.kind === 'object' ? member.properties.map(({ name }) => name) : []));

/** The type of a parameter is what its pipes make of the text, which may be a whole entity. */
function typeInPath(type: SourceType): SourceType {
  const members = methodsOf(type);
  if (members.length === 0 || !members.every(({ kind }) => PATH_KINDS.includes(kind) || kind === 'array'))
    return STRING;
  return members.length === 1 ? members[0]! : { kind: 'union', members };
}

function typeOfSchema({ type, items }: Record<string, unknown>): SourceType {
  if (type === 'array') return { kind: 'array', items: typeOfSchema((items as Record<string, unknown>) ?? {}) };
  if (type === 'integer') return { kind: 'number', integer: true };
  if (type === 'object') return ANY_OBJECT;
  return type === 'string' || type === 'number' || type === 'boolean' ? { kind: type } : ANY;
}

function retyped(source: SourceParameter, place: RoutePlace): SourceParameter {
  if (place.key !== undefined) return place.in === 'path' ? { ...source, type: typeInPath(source.type) } : source;
  // A whole query is an object, whatever its parameter claims.
  const isObject = methodsOf(source.type).some(
    ({ kind }) => kind === 'object' || kind === 'map' || kind === 'unsupported',
  );
  if (place.in === 'query' ? isObject : source.type.kind !== 'any') return source;
  return place.in === 'body' ? { ...source, type: ANY_BODY } : { ...source, type: ANY_OBJECT, optional: true };
}

/** The inputs that the method's own parameters stand for. */
export function declaredInputs(declared: SourceParameter[], facts: RouteFacts): RequestInput[] {
  return declared.flatMap((source, index) => {
    const binding = facts.bindingOf({ ...source, index });
    if (binding.in === 'file') throw unsupportedRoute(`takes a file as "${source.name}"`);
    if (binding.in === 'server') return [];
    // Express 4 and Fastify have their own names for a wildcard that has none.
    const key = binding.in === 'path' && (binding.key === '0' || binding.key === '*') ? UNNAMED_VARIABLE : binding.key;
    const place = { in: binding.in, ...(key !== undefined && { key }) };
    if (place.in === 'path' && key === undefined && keysOf(source.type).length === 0) return [];
    return { source: retyped(source, place), index, place, json: binding.json };
  });
}

/** Of a method's paths, the first that has a variable for each parameter that wants one. */
export function chooseAddress({ addresses }: RouteFacts, inputs: RequestInput[]): RouteAddress {
  const usable = addresses.filter(({ path, regex }) => {
    const tokens = regex ? undefined : parsePath(path);
    const names = variablesOf(tokens ?? []).map(({ name }) => name);
    return tokens?.every(({ kind }) => kind !== 'quantifier') && new Set(names).size === names.length;
  });
  if (usable.length === 0) {
    throw unsupportedRoute(`has a path that is ${addresses.length > 0 ? 'a regular expression' : 'not a constant'}`);
  }
  const wanted = inputs.flatMap(({ place }) => (place.in === 'path' ? (place.key ?? []) : []));
  const hasAll = ({ path }: RouteAddress): boolean =>
    wanted.every((key) => variablesOf(parsePath(path)).some(({ name }) => name === key));
  const address = usable.find(hasAll) ?? usable[0]!;
  const hasBody = inputs.some(({ place }) => place.in === 'body');
  return address.verb === 'ALL' ? { ...address, verb: hasBody ? 'POST' : 'GET' } : address;
}

function added(place: RoutePlace, type: SourceType, optional: boolean, documented?: DocumentedInput): RequestInput {
  return { source: { name: place.key ?? place.in, type, optional, decorators: [] }, place, documented };
}

/** Adds what no parameter names: path variables, and the keys that only the API documentation shows. */
export function allInputs(
  declared: RequestInput[],
  { path }: RouteAddress,
  documented: DocumentedInput[],
): RequestInput[] {
  const inputs = [...declared];
  const isNamed = (place: RoutePlace): boolean =>
    inputs.some(
      ({ source, place: { in: where, key } }) =>
        where === place.in && (key === undefined ? keysOf(source.type).includes(place.key!) : key === place.key),
    );
  for (const { name: key, optional } of variablesOf(parsePath(path))) {
    const said = documented.find((one) => one.in === 'path' && one.key === key);
    const place = { in: 'path', key } as const;
    if (!isNamed(place)) inputs.push(added(place, typeInPath(typeOfSchema(said?.schema ?? {})), optional, said));
  }
  const body = declared.filter(({ place }) => place.in === 'body');
  for (const said of documented) {
    const place = { in: said.in, ...(said.key !== undefined && { key: said.key }) };
    const isTyped = said.in === 'body' && body.some(({ source, place: { key } }) => key || source.type !== ANY_BODY);
    if (said.in === 'path' || isTyped) continue;
    if (said.key === undefined ? inputs.some((input) => input.place.in === said.in) : isNamed(place)) continue;
    const type = typeOfSchema(said.schema);
    const open = said.key !== undefined ? type : said.in === 'body' ? ANY_BODY : ANY_OBJECT;
    inputs.push(added(place, type.kind === 'any' ? open : type, !said.required, said));
  }
  // Its keys are arguments now, so the untyped whole is only for those that the documentation lacks.
  const hasKeys = inputs.some(({ place, documented: said }) => place.in === 'body' && said);
  return inputs.map((input) =>
    hasKeys && input.source.type === ANY_BODY
      ? { ...input, source: { ...input.source, type: ANY_OBJECT, optional: true } }
      : input,
  );
}
