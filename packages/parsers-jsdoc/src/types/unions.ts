import type { SourceType } from '@class2mcp/core/internal';
import { ANY, NEVER } from './walk.js';

type Enum = Extract<SourceType, { kind: 'enum' }>;

const CONTAINERS = new Set(['object', 'array', 'set', 'map', 'tuple']);

function joined(first: Enum, second: Enum): SourceType {
  const values = [...new Set([...first.values, ...second.values])];
  if (typeof values[0] === 'boolean' && values.length === 2) return { kind: 'boolean' };
  const namesOf = (type: Enum): string[] => type.names ?? type.values.map(String);
  if (!first.names && !second.names) return { kind: 'enum', values };
  const added = namesOf(second).filter((_, index) => !first.values.includes(second.values[index]!));
  return { kind: 'enum', values, names: [...namesOf(first), ...added] };
}

/** Joins literals of one JSON type into an enum, and drops members that another already covers. */
export function unionOf(types: SourceType[]): SourceType {
  const members = new Map<unknown, SourceType>();
  for (const type of types.flatMap((each) => (each.kind === 'union' ? each.members : [each]))) {
    if (type === NEVER) continue;
    if (type.kind === 'any') return ANY;
    if (type.kind === 'unsupported' && type.unresolved) return type;
    const isWhole = type.kind === 'boolean' || type.kind === 'number' || (type.kind === 'string' && !type.pattern);
    if (type.kind === 'enum') {
      const key = typeof type.values[0];
      const known = members.get(key);
      if (!known || known.kind === 'enum') members.set(key, known ? joined(known, type) : type);
    } else {
      members.set(isWhole ? type.kind : CONTAINERS.has(type.kind) ? type : JSON.stringify(type), type);
    }
  }
  const list = [...members.values()];
  return list.length > 1 ? { kind: 'union', members: list } : (list[0] ?? NEVER);
}
