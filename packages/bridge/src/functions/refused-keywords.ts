import { isRecord, type JsonSchema, mapSubschemas, typeOfValue } from '@class2mcp/core/internal';
import { withNotes } from './notes.js';
import type { ProviderRules } from './rules.js';

/** The schema with each keyword that the provider refuses moved into the description beside it. */
export function withoutRefused(source: JsonSchema, rules: ProviderRules): JsonSchema {
  const { refuses } = rules;
  if (!refuses) return source;
  const schema = mapSubschemas(source, (child) => (isRecord(child) ? withoutRefused(child, rules) : child));
  const refused = Object.entries(schema).filter(([keyword, value]) => refuses(keyword, value));
  for (const [keyword, value] of refused) {
    delete schema[keyword];
    // It would now forbid the keys that the patterns allowed.
    if (keyword === 'patternProperties') delete schema.additionalProperties;
    const types = keyword === 'enum' ? [...new Set((value as unknown[]).map(typeOfValue))] : [];
    if (types.length === 1) schema.type ??= types[0];
  }
  return withNotes(schema, refused);
}
