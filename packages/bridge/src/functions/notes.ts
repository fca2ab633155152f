import type { JsonSchema } from '@class2mcp/core/internal';
import type { Flat } from '../schema/flatten.js';

const MAX_NOTE = 1500;

/** Puts the keywords that a format cannot carry where the model still reads them. */
export function withNotes(schema: JsonSchema, notes: Flat['rest']): JsonSchema {
  if (notes.length === 0) return schema;
  const all = notes.map(([keyword, value]) => `${keyword}: ${JSON.stringify(value)}`).join(', ');
  const note = `(${all.length > MAX_NOTE ? `${all.slice(0, MAX_NOTE)}…` : all})`;
  return { ...schema, description: typeof schema.description === 'string' ? `${schema.description} ${note}` : note };
}
