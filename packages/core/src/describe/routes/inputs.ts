// The path, query, body and header inputs of a route: those that it declares, and those that only documentation shows.
import { parsePath, UNNAMED_VARIABLE, variablesOf } from '../../call/routes/path-pattern.js';
import type { RouteAddress } from '../../catalog/route.js';
import type { RoutePlace } from '../../catalog/route-call.js';
import type { SourceParameter } from '../source.js';
import { addedInput, type RequestInput, unsupportedRoute } from './request-input.js';
import type { DocumentedInput, InternalRouteInput } from './route-hooks.js';
import {
  ANY,
  ANY_BODY,
  ANY_OBJECT,
  keysOf,
  sentParameter,
  typeAsText,
  typeOfKeywords,
  typeOnRequest,
} from './sent-types.js';

function placeOf({ in: part, key }: InternalRouteInput): RoutePlace {
  if (key === undefined) return { in: part };
  if (part === 'header') return { in: part, key: key.toLowerCase() };
  // Some routers have their own names for a wildcard that has none.
  return { in: part, key: part === 'path' && (key === '0' || key === '*') ? UNNAMED_VARIABLE : key };
}

function withRequired(source: SourceParameter, required: boolean | undefined): SourceParameter {
  if (required === undefined) return source;
  const { type } = source;
  const members =
    type.kind === 'union' && required ? type.members.filter(({ kind }) => kind !== 'undefined') : undefined;
  return {
    ...source,
    optional: !required,
    type: !members ? type : members.length > 1 ? { kind: 'union', members } : members[0]!,
  };
}

function declaredInput(input: InternalRouteInput, parameters: SourceParameter[]): RequestInput[] {
  const { index, schema, required, json, converted, request } = input;
  const place = placeOf(input);
  const type = request === undefined ? ANY : typeOnRequest(parameters[request]!.type, place.in);
  if (!type || (place.in === 'header' && place.key === undefined)) return [];
  // Where nothing says whether it is required, a key is not, and a whole part is.
  const source = parameters[index ?? -1] ?? addedInput(place, type, place.key !== undefined).source;
  if (place.in === 'path' && place.key === undefined && !schema && keysOf(source.type).length === 0) return [];
  const style = json ? ({ as: 'json', quotes: true } as const) : input.style;
  const sent = schema ? source : sentParameter(source, place, converted ?? false);
  return [{ source: withRequired({ ...sent }, required), index, schema, place, style }];
}

/** The inputs that the framework knows of. A part of the request itself counts only where no parameter takes any of it. */
export function declaredInputs(inputs: InternalRouteInput[], parameters: SourceParameter[]): RequestInput[] {
  const isTaken = (part: string): boolean => inputs.some((other) => other.in === part && other.request === undefined);
  return inputs
    .filter((input) => input.in !== 'file' && (input.request === undefined || !isTaken(input.in)))
    .flatMap((input) => declaredInput(input, parameters));
}

/** Of a method's paths, the first that has a variable for each parameter that wants one. */
export function chooseAddress(addresses: RouteAddress[], inputs: InternalRouteInput[]): RouteAddress {
  const usable = addresses.filter(({ path, regex }) => {
    const tokens = regex ? undefined : parsePath(path);
    const names = variablesOf(tokens ?? []).map(({ name }) => name);
    return tokens?.every(({ kind }) => kind !== 'quantifier') && new Set(names).size === names.length;
  });
  if (usable.length === 0) {
    throw unsupportedRoute(`has a path that is ${addresses.length > 0 ? 'a regular expression' : 'not a constant'}`);
  }
  const wanted = inputs.flatMap((input) => (input.in === 'path' ? (placeOf(input).key ?? []) : []));
  const hasAll = ({ path }: RouteAddress): boolean =>
    wanted.every((key) => variablesOf(parsePath(path)).some(({ name }) => name === key));
  return usable.find(hasAll) ?? usable[0]!;
}

/** Adds what no parameter names: path variables, and the keys that only the API documentation shows. */
export function allInputs(
  declared: RequestInput[],
  { path }: RouteAddress,
  documented: DocumentedInput[],
): RequestInput[] {
  const inputs = [...declared];
  // The keys of a schema are not known yet. One that is named twice is dropped later.
  const isNamed = (place: RoutePlace): boolean =>
    inputs.some(
      ({ source, place: { in: where, key } }) =>
        where === place.in && (key === undefined ? keysOf(source.type).includes(place.key!) : key === place.key),
    );
  for (const { name: key, optional } of variablesOf(parsePath(path))) {
    const said = documented.find((one) => one.in === 'path' && one.key === key);
    const place = { in: 'path', key } as const;
    if (!isNamed(place)) inputs.push(addedInput(place, typeAsText(typeOfKeywords(said?.schema ?? {})), optional, said));
  }
  const body = declared.filter(({ place }) => place.in === 'body');
  for (const said of documented) {
    const place = { in: said.in, ...(said.key !== undefined && { key: said.key }) };
    const isTyped = said.in === 'body' && body.some(({ source, place: { key } }) => key || source.type !== ANY_BODY);
    if (said.in === 'path' || said.in === 'file' || isTyped) continue;
    if (said.key === undefined ? inputs.some((input) => input.place.in === said.in) : isNamed(place)) continue;
    const type = typeOfKeywords(said.schema);
    const open = said.key !== undefined ? type : said.in === 'body' ? ANY_BODY : ANY_OBJECT;
    const sent = said.in === 'header' ? typeAsText(type) : type.kind === 'any' ? open : type;
    inputs.push({ ...addedInput(place, sent, !said.required, said), schema: said.structure });
  }
  // Its keys are arguments now, so the untyped whole is only for those that the documentation lacks.
  const hasKeys = inputs.some(({ place, documented: said }) => place.in === 'body' && said);
  return inputs.map((input) =>
    hasKeys && input.source.type === ANY_BODY
      ? { ...input, source: { ...input.source, type: ANY_OBJECT, optional: true } }
      : input,
  );
}
