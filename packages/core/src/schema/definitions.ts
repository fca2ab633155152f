import type { TypeTable } from '../catalog/shape.js';
import { type AnyShape, flatten, mentions, partsOf } from './type-graph.js';

/** How many subschemas writing shared types out in full may add, before they get a `$ref` too. */
const REPETITION_BUDGET = 2000;

const NONE: ReadonlySet<number> = new Set();

/** What is left of `budget` once a shape is written out in full: below zero if it is too large, or recursive. */
function leftAfter(shape: AnyShape, types: TypeTable, budget: number): number {
  if (shape.kind === 'ref') return leftAfter(types[shape.id]!, types, budget - 1);
  const parts = partsOf(shape);
  let left = budget - 1;
  for (let at = 0; at < parts.length && left >= 0; at++) left = leftAfter(parts[at]!, types, left);
  return left;
}

/** The types below `root` that contain themselves, by Tarjan's strongly connected components. */
function recursiveTypes(root: AnyShape, types: TypeTable): Set<number> {
  const recursive = new Set<number>();
  const lowest = new Map<number, number>();
  const open: number[] = [];
  const visit = (id: number): number => {
    const known = lowest.get(id);
    if (known !== undefined) return known;
    const position = open.push(id) - 1;
    lowest.set(id, position);
    let low = Infinity;
    for (const next of mentions(types[id]!)) low = Math.min(low, visit(next));
    if (low < position) return low;
    for (const member of open.splice(position)) {
      lowest.set(member, Infinity);
      if (low === position) recursive.add(member);
    }
    return Infinity;
  };
  for (const id of mentions(root)) visit(id);
  return recursive;
}

/**
 * The types that one schema puts in `$defs`: the recursive ones, and shared ones only where writing them out at each
 * use would multiply the schema's size.
 */
export function typesToDefine(root: AnyShape, types: TypeTable): ReadonlySet<number> {
  // Nearly every schema is small, and a first `tools/list` writes them all.
  if (leftAfter(root, types, REPETITION_BUDGET / 10) >= 0) return NONE;
  const defined = recursiveTypes(root, types);
  const sizes = new Map<number, number>();
  const shared = new Set<number>();
  let repeated = 0;
  const sizeOfType = (id: number): number => {
    const known = sizes.get(id);
    if (known === undefined) {
      sizes.set(id, 1);
      const size = sizeOf(types[id]!);
      if (!defined.has(id)) sizes.set(id, size);
    } else if (!defined.has(id)) {
      shared.add(id);
      repeated += known;
    }
    return sizes.get(id)!;
  };
  const sizeOf = (shape: AnyShape): number =>
    flatten(shape).reduce((sum, part) => sum + (part.kind === 'ref' ? sizeOfType(part.id) : 1), 0);
  sizeOf(root);
  return repeated > REPETITION_BUDGET ? new Set([...defined, ...shared]) : defined;
}
