import { isRecord, type JsonSchema, typeOfValue } from '../../api/json.js';
import { dereference, type Shape, type TypeTable } from '../../catalog/shape.js';
import { isLeaf, leafType } from '../../schema/leaves.js';
import { subjectOf } from './keyword-fit.js';

/** A shape under one more keyword. */
export interface Narrowed {
  shape: Shape;
  /** What is left to say beside the shape: nothing, if it now says it all. */
  keywords: JsonSchema;
}

export function unionOf(members: Shape[]): Shape | undefined {
  return members.length > 1 ? { kind: 'union', members } : members[0];
}

function alternativesOf(shape: Shape, types: TypeTable): Shape[] {
  const found = dereference(shape, types);
  return found.kind === 'union' ? found.members : [shape];
}

function jsonType(member: Shape, types: TypeTable): string {
  const found = dereference(member, types);
  if (!isLeaf(found)) return found.kind === 'object' || found.kind === 'map' ? 'object' : 'array';
  if (found.kind === 'any' || found.kind === 'undefined') return found.kind;
  const { type } = leafType(found).schema(found, 'input');
  return type === 'integer' ? 'number' : (type as string);
}

function admits(member: Shape, value: unknown, types: TypeTable): boolean {
  if (member.kind === 'enum') return member.values.includes(value as string);
  if (member.kind === 'number' && member.integer) return Number.isInteger(value);
  return member.kind === 'any' || jsonType(member, types) === typeOfValue(value);
}

function subset(member: Extract<Shape, { kind: 'enum' }>, keep: (value: unknown) => boolean): Shape[] {
  const values = member.values.filter(keep);
  const names = member.names?.filter((_, index) => keep(member.values[index]));
  return values.length > 0 ? [{ ...member, values, ...(names && { names }) }] : [];
}

function anyAs(type: string): Shape {
  if (type === 'array') return { kind: 'array', items: { kind: 'any' } };
  return type === 'integer' ? { kind: 'number', integer: true } : ({ kind: type } as Shape);
}

function toTypes(member: Shape, wanted: string[], types: TypeTable): Shape[] {
  if (member.kind === 'any') return wanted.includes('object') ? [member] : wanted.map(anyAs);
  if (member.kind === 'undefined' || wanted.includes(jsonType(member, types))) return [member];
  if (!wanted.includes('integer')) return [];
  if (member.kind === 'enum') return subset(member, Number.isInteger);
  return member.kind === 'number' ? [{ ...member, integer: true }] : [];
}

function toValues(member: Shape, values: unknown[], types: TypeTable): Shape[] {
  if (member.kind === 'enum') return subset(member, (value) => values.includes(value));
  const admitted = values.filter((value) => admits(member, value, types));
  if (admitted.length === 0) return member.kind === 'undefined' ? [member] : [];
  const isLiteral = ['string', 'number', 'boolean'].includes(member.kind);
  return [isLiteral && !('parsedBy' in member) ? { kind: 'enum', values: [...new Set(admitted)] as string[] } : member];
}

function rebuilt(shape: Shape, before: Shape[], after: Shape[]): Shape | undefined {
  const hasValue = (members: Shape[]): boolean => members.some(({ kind }) => kind !== 'null' && kind !== 'undefined');
  if (hasValue(before) && !hasValue(after)) return undefined;
  return after.length === before.length && after.every((member, index) => member === before[index])
    ? shape
    : unionOf(after);
}

/** The items of an array take each keyword as any value does. */
function narrowItems(items: Shape, said: JsonSchema, types: TypeTable): Narrowed | undefined {
  let narrowed: Narrowed | undefined = { shape: items, keywords: {} };
  for (const [keyword, value] of Object.entries(said)) {
    const next: Narrowed | undefined = narrowed && narrow(narrowed.shape, keyword, value, types);
    narrowed = next && { shape: next.shape, keywords: { ...narrowed!.keywords, ...next.keywords } };
  }
  return narrowed;
}

/** `type` as one string each, which is all that some clients take. */
function typeKeywords(wanted: string[]): JsonSchema {
  const schemas = wanted.map((type) => (type === 'array' ? { type, items: {} } : { type }));
  return schemas.length > 1 ? { anyOf: schemas } : schemas[0]!;
}

/** Applies one keyword to a shape. Nothing if it contradicts the shape. */
export function narrow(shape: Shape, keyword: string, value: unknown, types: TypeTable): Narrowed | undefined {
  const members = alternativesOf(shape, types);
  const whole = { [keyword]: value };
  const result = (after: Shape[], keywords: JsonSchema): Narrowed | undefined => {
    const narrowed = rebuilt(shape, members, after);
    return narrowed && { shape: narrowed, keywords };
  };
  if (keyword === 'type') {
    const wanted = [value].flat() as string[];
    const after = members.flatMap((member) => toTypes(member, wanted, types));
    return result(after, after.some(({ kind }) => kind === 'any') ? typeKeywords(wanted) : {});
  }
  if (keyword === 'enum' || keyword === 'const') {
    const after = members.flatMap((member) => toValues(member, keyword === 'enum' ? (value as []) : [value], types));
    return result(after, after.every(({ kind }) => ['enum', 'null', 'undefined'].includes(kind)) ? {} : whole);
  }
  const subject = subjectOf(keyword);
  const fits = (member: Shape): boolean =>
    keyword === 'default'
      ? admits(member, value, types)
      : !subject || member.kind === 'any' || jsonType(member, types) === subject;
  const [list, ...others] = members.filter(fits);
  if (!list) return undefined;
  const isOneList = others.length === 0 && (list.kind === 'array' || list.kind === 'set');
  if (keyword !== 'items' || !isRecord(value) || !isOneList) return { shape, keywords: whole };
  const items = narrowItems(list.items, value, types);
  if (!items) return undefined;
  const after = members.map((member) => (member === list ? { ...list, items: items.shape } : member));
  return result(after, Object.keys(items.keywords).length > 0 ? { items: items.keywords } : {});
}
