import type { Field, Shape, TypeTable } from '../../catalog/shape.js';
import { intendedMembers } from '../../schema/union-member.js';

/** Gives a property's value in the form that the application reads. */
export type WriteProperty = (value: unknown, field: Field) => unknown;

/** A value whose properties have the names that the application knows, each with its value from `write`. */
export function sentValue(value: unknown, shape: Shape | undefined, types: TypeTable, write?: WriteProperty): unknown {
  const [found] = shape && typeof value === 'object' && value !== null ? intendedMembers(shape, value, types) : [];
  const inner = (item: unknown, of: Shape | undefined): unknown => sentValue(item, of, types, write);
  if (found?.kind === 'tuple')
    return (value as unknown[]).map((item, at) => inner(item, found.items[at] ?? found.rest));
  if (found?.kind === 'array' || found?.kind === 'set')
    return (value as unknown[]).map((item) => inner(item, found.items));
  if (found?.kind !== 'object' && found?.kind !== 'map') return value;
  const entries = Object.entries(value as object).map(([key, item]) => {
    if (found.kind === 'map') return [key, inner(item, found.values)];
    const field = found.fields.find(({ name }) => name === key);
    const sent = inner(item, field?.shape ?? found.rest);
    return [field?.sentAs ?? key, field && write ? write(sent, field) : sent];
  });
  return Object.fromEntries(entries);
}
