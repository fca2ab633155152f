import type { Shape, TypeTable } from '../../catalog/shape.js';
import { intendedMembers } from '../../schema/union-member.js';

/** Gives back the names that the application knows to the properties that were renamed for the model. */
export function withSentNames(value: unknown, shape: Shape | undefined, types: TypeTable): unknown {
  const [found] = shape && typeof value === 'object' && value !== null ? intendedMembers(shape, value, types) : [];
  const inner = (item: unknown, of: Shape | undefined): unknown => withSentNames(item, of, types);
  if (found?.kind === 'tuple')
    return (value as unknown[]).map((item, at) => inner(item, found.items[at] ?? found.rest));
  if (found?.kind === 'array' || found?.kind === 'set')
    return (value as unknown[]).map((item) => inner(item, found.items));
  if (found?.kind !== 'object' && found?.kind !== 'map') return value;
  const entries = Object.entries(value as object).map(([key, item]) => {
    if (found.kind === 'map') return [key, inner(item, found.values)];
    const field = found.fields.find(({ name }) => name === key);
    return [field?.sentAs ?? key, inner(item, field?.shape ?? found.rest)];
  });
  return Object.fromEntries(entries);
}
