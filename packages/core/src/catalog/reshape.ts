import type { ObjectShape, Ref, Shape } from './shape.js';

export type Reshape = (shape: Shape) => Shape;

/**
 * Makes the function that copies a shape with each object in it changed. The copies are added to `types`, once each,
 * and the originals stay as they are for whoever else uses them. `change` calls `inner` on the shapes to go on into.
 */
export function createReshape(
  types: (ObjectShape | Shape)[],
  change: (object: ObjectShape, inner: Reshape) => ObjectShape,
): Reshape {
  const copies = new Map<number, Ref>();
  // From a queue, so that a long chain of types needs no deep stack.
  const unfilled: [from: number, to: number][] = [];

  const inner: Reshape = (shape) => {
    switch (shape.kind) {
      case 'ref':
        if (!copies.has(shape.id)) {
          copies.set(shape.id, { kind: 'ref', id: types.length });
          unfilled.push([shape.id, types.push({ kind: 'any' }) - 1]);
        }
        return copies.get(shape.id)!;
      case 'array':
      case 'set':
        return { ...shape, items: inner(shape.items) };
      case 'map':
        return { ...shape, values: inner(shape.values) };
      case 'tuple':
        return { ...shape, items: shape.items.map(inner), ...(shape.rest && { rest: inner(shape.rest) }) };
      case 'union':
        return { ...shape, members: shape.members.map(inner) };
      default:
        return shape;
    }
  };

  return (shape) => {
    const copy = inner(shape);
    for (const [from, to] of unfilled) {
      const type = types[from]!;
      types[to] = type.kind === 'object' ? change(type, inner) : inner(type);
    }
    unfilled.length = 0;
    return copy;
  };
}
