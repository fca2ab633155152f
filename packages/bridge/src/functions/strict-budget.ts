import { followReference, forEachSubschema, isRecord, type JsonSchema } from '@class2mcp/core/internal';
import { propertiesOf, requiredOf } from '../schema/keyword-values.js';
import type { ProviderRules } from './rules.js';

/** What is left of the provider's limits for the strict tools of one request. */
export interface StrictBudget {
  /** Whether this strict schema still fits. If so, it is counted. */
  take(schema: JsonSchema): boolean;
}

interface Count {
  optionals: number;
  unions: number;
}

/** A definition counts each time that it is used. The schema has no cycle: the provider with limits allows none. */
function countIn(root: JsonSchema): Count {
  const counts = new Map<unknown, Count>();
  return (function count(schema: unknown): Count {
    if (!isRecord(schema)) return { optionals: 0, unions: 0 };
    if (typeof schema.$ref === 'string') return count(followReference(root, schema.$ref));
    const known = counts.get(schema);
    if (known) return known;
    const total = {
      optionals: Object.keys(propertiesOf(schema)).length - requiredOf(schema).length,
      unions: schema.anyOf || Array.isArray(schema.type) ? 1 : 0,
    };
    forEachSubschema(schema, (child, keyword) => {
      if (keyword === '$defs') return;
      const { optionals, unions } = count(child);
      total.optionals += optionals;
      total.unions += unions;
    });
    counts.set(schema, total);
    return total;
  })(root);
}

export function strictBudget({ strict }: ProviderRules): StrictBudget {
  let left = strict?.perRequest;
  return {
    take(schema) {
      if (!left) return true;
      const { optionals, unions } = countIn(schema);
      if (left.tools === 0 || optionals > left.optionals || unions > left.unions) return false;
      left = { tools: left.tools - 1, optionals: left.optionals - optionals, unions: left.unions - unions };
      return true;
    },
  };
}
