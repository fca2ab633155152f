import type { MapOf, ObjectShape, Shape, TypeTable } from '../catalog/shape.js';

export type AnyShape = Shape | ObjectShape;

/** A map as the object that it travels as. */
export function asRecord({ values, keys }: MapOf<Shape>): ObjectShape {
  return { kind: 'object', fields: [], rest: values, restKeys: keys };
}

/** The shapes written directly inside one. A `ref` has none. */
export function partsOf(shape: AnyShape): Shape[] {
  switch (shape.kind) {
    case 'array':
    case 'set':
      return [shape.items];
    case 'map':
      return [shape.values];
    case 'tuple':
      return shape.rest ? [...shape.items, shape.rest] : shape.items;
    case 'union':
      return shape.members;
    case 'object': {
      const parts = shape.fields.map((field) => field.shape);
      return shape.rest ? [...parts, shape.rest] : parts;
    }
    default:
      return [];
  }
}

/** A shape and all that is written inside it, down to each `ref`. */
export function flatten(shape: AnyShape, found: AnyShape[] = []): AnyShape[] {
  found.push(shape);
  for (const part of partsOf(shape)) flatten(part, found);
  return found;
}

/** The places in the table that a shape names, once for each mention. */
export function mentions(shape: AnyShape): number[] {
  return flatten(shape).flatMap((part) => (part.kind === 'ref' ? [part.id] : []));
}

/** The places in the table that these shapes lead to. */
export function reachable(roots: AnyShape[], types: TypeTable): Set<number> {
  const found = new Set(roots.flatMap(mentions));
  for (const id of found) for (const next of mentions(types[id]!)) found.add(next);
  return found;
}

/** Tells whether a shape holds, at any depth, one that `matches`. The table is read once, on first use. */
export function containing(types: TypeTable, matches: (shape: AnyShape) => boolean): (shape: AnyShape) => boolean {
  let holders: Set<number> | undefined;
  const findHolders = (): Set<number> => {
    const users = types.map((): number[] => []);
    const found = new Set<number>();
    types.forEach((type, id) => {
      for (const part of flatten(type)) {
        if (part.kind === 'ref') users[part.id]!.push(id);
        else if (matches(part)) found.add(id);
      }
    });
    for (const id of found) for (const user of users[id]!) found.add(user);
    return found;
  };
  return (shape) =>
    flatten(shape).some((part) => (part.kind === 'ref' ? (holders ??= findHolders()).has(part.id) : matches(part)));
}

/** The members of a union, through any `ref`; or the shape alone. */
export function membersOf(shape: AnyShape, types: TypeTable): UnionMember[] {
  if (shape.kind === 'ref') return membersOf(types[shape.id]!, types);
  return shape.kind === 'union' ? shape.members.flatMap((member) => membersOf(member, types)) : [shape];
}

export type UnionMember = Exclude<AnyShape, { kind: 'ref' | 'union' }>;

export const isContainer = (shape: UnionMember): boolean =>
  shape.kind === 'object' || shape.kind === 'tuple' || partsOf(shape).length > 0;
