import { isRecord } from '../api/json.js';
import type { Field, ObjectShape, TypeTable } from '../catalog/shape.js';
import { type AnyShape, type UnionMember, membersOf } from './type-graph.js';

/** The literals of a field that has nothing but literals, and so can tell the members of a union apart. */
export function literalsOf(field: Field, types: TypeTable): unknown[] | undefined {
  const members = membersOf(field.shape, types);
  return members.every((member) => member.kind === 'enum') ? members.flatMap(({ values }) => values) : undefined;
}

export const ownValue = (value: Record<string, unknown>, key: string): unknown =>
  Object.hasOwn(value, key) ? value[key] : undefined;

const LITERAL_WEIGHT = 1000;

function likeness(shape: ObjectShape, value: Record<string, unknown>, types: TypeTable): number {
  let score = 0;
  for (const field of shape.fields) {
    const given = ownValue(value, field.name);
    if (given === undefined) {
      if (field.required) score -= 1;
      continue;
    }
    score += 2;
    const literals = literalsOf(field, types);
    if (!literals) continue;
    const matches = literals.some((literal) => literal === given || String(literal) === given);
    // One literal is a tag. A longer list that misses is more often a slip within the right member.
    if (literals.length === 1) score += matches ? LITERAL_WEIGHT : -LITERAL_WEIGHT;
    else if (matches) score += 1;
  }
  return score;
}

/** The members of a union that hold what this array or object does, the likeliest first. */
export function intendedMembers(shape: AnyShape, value: unknown, types: TypeTable): UnionMember[] {
  const score = (member: UnionMember): number | undefined => {
    if (isRecord(value)) {
      if (member.kind === 'object') return likeness(member, value, types);
      return member.kind === 'map' ? 0 : undefined;
    }
    if (!Array.isArray(value)) return undefined;
    if (member.kind === 'array' || member.kind === 'set') return 0;
    if (member.kind !== 'tuple') return undefined;
    return value.length >= member.required && (member.rest || value.length <= member.items.length) ? 1 : -1;
  };
  return membersOf(shape, types)
    .flatMap((member) => {
      const points = score(member);
      return points === undefined ? [] : [{ member, points }];
    })
    .toSorted((a, b) => b.points - a.points)
    .map(({ member }) => member);
}

/** The property whose literals tell all these objects apart, with every value that it may have. */
export function tagOf(members: UnionMember[], types: TypeTable): { name: string; values: unknown[] } | undefined {
  if (members.length < 2 || !members.every((member) => member.kind === 'object')) return undefined;
  for (const { name } of members[0]!.fields) {
    const each = members.map((member) => {
      const field = member.fields.find((other) => other.name === name && other.required);
      return field && literalsOf(field, types);
    });
    const values = each.flat();
    if (!each.includes(undefined) && new Set(values).size === values.length) return { name, values };
  }
  return undefined;
}
