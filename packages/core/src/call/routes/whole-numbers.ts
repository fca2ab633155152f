import type { ToolEntry } from '../../catalog/catalog.js';
import type { Shape, TypeTable } from '../../catalog/shape.js';
import { membersOf } from '../../schema/type-graph.js';
import { slotsOf } from './slots.js';

type Arguments = Record<string, unknown>;

/** Whether a shape, or its items, take text and no number. */
function takesOnlyText(shape: Shape, types: TypeTable): boolean {
  const kinds = membersOf(shape, types)
    .flatMap((member) => (member.kind === 'array' ? membersOf(member.items, types) : member))
    .map((member) => (member.kind === 'enum' ? typeof member.values[0] : member.kind));
  return kinds.includes('string') && !kinds.includes('number') && !kinds.includes('any');
}

const asText = (value: unknown): unknown => (Number.isSafeInteger(value) ? String(value) : value);

/**
 * A path and a query are text, so the id that a result gave as a number is the same id there. Makes the function that
 * turns such numbers into text, if the tool has any argument that it is for.
 */
export function planWholeNumbers(entry: ToolEntry, types: TypeTable): ((args: Arguments) => Arguments) | undefined {
  const names = slotsOf(entry, types)
    .filter((slot) => (slot.in === 'path' || slot.in === 'query') && takesOnlyText(slot.field.shape, types))
    .map(({ field }) => field.name);
  if (names.length === 0) return undefined;
  return (args) =>
    names.reduce((result, name) => {
      const value = args[name];
      if (Array.isArray(value)) return { ...result, [name]: value.map(asText) };
      return typeof value === 'number' ? { ...result, [name]: asText(value) } : result;
    }, args);
}
