import type { JsonSchema } from '../api/json.js';
import { createChecker } from './checker.js';
import { outlineOf } from './outline.js';
import { repair } from './repair.js';

/** Repairs values by the types that a JSON Schema names. The result must still be checked against the schema. */
export function repairerOf(schema: JsonSchema): (value: unknown) => unknown {
  const { shape, types } = outlineOf(schema);
  const checker = createChecker(types);
  return (value) => repair(checker, shape, value);
}
