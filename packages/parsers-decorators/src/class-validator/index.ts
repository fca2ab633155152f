import { defineParser, type JsonSchema } from '@class2mcp/core';
import { withKeywords } from '@class2mcp/core/internal/describe';
import { itemsOf, keywordsOf, membersOf } from './rule-keywords.js';
import { type PropertyRules, rulesOf } from './registry.js';

function schemaOf({ rules, optional }: PropertyRules, declared: JsonSchema): JsonSchema {
  const types = membersOf(declared).map(({ type }) => type);
  // On a value that is no collection, a rule with `each` checks the value itself.
  const isScalar = types.every((type) => type !== undefined && type !== 'array' && type !== 'object');
  const ofValue = rules.filter(({ each }) => isScalar || !each);
  const ofItems = types.includes('array') ? rules.filter(({ each }) => each) : [];
  const items = keywordsOf(ofItems, itemsOf(declared), false);
  return withKeywords(keywordsOf(ofValue, declared, optional), Object.keys(items).length > 0 ? { items } : undefined);
}

/** Publishes the rules that always hold and that JSON Schema can state. Enforcing them is not a parser's work. */
export default defineParser({
  parseParameter(parameter) {
    const { kind, direction, owner, name } = parameter;
    const found = kind === 'property' && direction === 'input' && owner ? rulesOf(owner, name) : undefined;
    if (!found) return undefined;
    if (found.conditional) return { required: false };
    const schema = schemaOf(found, parameter.schema);
    return {
      required: found.optional ? false : undefined,
      schema: Object.keys(schema).length > 0 ? schema : undefined,
    };
  },
});
