// The type of what is sent in each part of a request, which is not always the parameter's type.
import type { JsonSchema } from '../../api/json.js';
import type { RoutePlace } from '../../catalog/route-call.js';
import type { SourceParameter, SourceType } from '../source.js';

export const ANY: SourceType = { kind: 'any' };
const STRING: SourceType = { kind: 'string' };
export const ANY_OBJECT: SourceType = { kind: 'object', properties: [], rest: ANY };
export const ANY_BODY: SourceType = { kind: 'union', members: [ANY_OBJECT, { kind: 'array', items: ANY }] };
const TEXT_KINDS = ['string', 'number', 'boolean', 'enum', 'date', 'bigint', 'url'];

/** The members of a type that are values. */
export const valuesOf = (type: SourceType): SourceType[] =>
  (type.kind === 'union' ? type.members : [type]).filter(({ kind }) => kind !== 'undefined' && kind !== 'null');

export const keysOf = (type: SourceType): string[] =>
  valuesOf(type).flatMap((member) => (member.kind === 'object' ? member.properties.map(({ name }) => name) : []));

const unionOf = (members: SourceType[]): SourceType =>
  members.length === 1 ? members[0]! : { kind: 'union', members };

const isText = (type: SourceType): boolean =>
  TEXT_KINDS.includes(type.kind) ||
  (type.kind === 'array' && valuesOf(type.items).every(({ kind }) => kind === 'any' || TEXT_KINDS.includes(kind)));

/** A path or a header holds only text, though its parameter may be a whole entity. */
export function typeAsText(type: SourceType): SourceType {
  const members = valuesOf(type);
  return members.length > 0 && members.every(isText) ? unionOf(members) : STRING;
}

export function typeOfKeywords({ type, items }: JsonSchema): SourceType {
  if (type === 'array') return { kind: 'array', items: typeOfKeywords((items as JsonSchema) ?? {}) };
  if (type === 'integer') return { kind: 'number', integer: true };
  if (type === 'object') return ANY_OBJECT;
  return type === 'string' || type === 'number' || type === 'boolean' ? { kind: type } : ANY;
}

/** In a body the code may just as well check an object as make one, so both forms are taken there. */
function typeBeforeConversion(type: SourceType, part: RoutePlace['in']): SourceType {
  const members = valuesOf(type);
  if (members.every((member) => member.kind === 'any' || isText(member))) return type;
  const others = part === 'body' ? (type.kind === 'union' ? type.members : [type]) : [];
  return unionOf([STRING, ...others.filter(({ kind }) => kind !== 'string')]);
}

/** `isConverted` says that unknown code makes the parameter's value from what is sent. */
export function sentParameter(source: SourceParameter, place: RoutePlace, isConverted: boolean): SourceParameter {
  const withType = (type: SourceType): SourceParameter => {
    const wasOptional = source.type.kind === 'union' && source.type.members.some(({ kind }) => kind === 'undefined');
    return type === source.type ? source : { ...source, type, optional: source.optional || wasOptional };
  };
  if (place.key !== undefined) {
    if (place.in === 'path' || place.in === 'header') return withType(typeAsText(source.type));
    return isConverted ? withType(typeBeforeConversion(source.type, place.in)) : source;
  }
  // A whole query is an object, whatever its parameter claims.
  const isObject = valuesOf(source.type).some(
    ({ kind }) => kind === 'object' || kind === 'map' || kind === 'unsupported',
  );
  if (place.in === 'query' ? isObject : source.type.kind !== 'any') return source;
  return place.in === 'body' ? { ...source, type: ANY_BODY } : { ...source, type: ANY_OBJECT, optional: true };
}

function memberOf(holder: SourceType, name: string): SourceType | undefined {
  const [type] = valuesOf(holder);
  if (type?.kind === 'unsupported') return type.memberType?.(name);
  return type?.kind === 'object' ? type.properties.find((property) => property.name === name)?.type : undefined;
}

/** The type that a request's type gives one of its parts, if that says anything. */
export function typeOnRequest(request: SourceType, part: RoutePlace['in']): SourceType | undefined {
  // The `body` of a context that holds the request is the response's.
  const holder = part === 'body' ? (memberOf(request, 'request') ?? request) : request;
  const type = memberOf(holder, part === 'path' ? 'params' : part);
  const isData = (member: SourceType): boolean =>
    member.kind === 'object' ? member.properties.length > 0 : part === 'body' && member.kind === 'array';
  return type && valuesOf(type).some(isData) ? type : undefined;
}
