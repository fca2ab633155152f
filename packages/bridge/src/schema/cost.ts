import {
  CHECK_LIMIT_MS,
  forEachSubschema,
  isRecord,
  type JsonSchema,
  mayBacktrack,
  OutOfTime,
  type Subschema,
} from '@class2mcp/core/internal';
import { SchemaFault } from './normalise.js';

const SAME_VALUE = new Set(['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else', 'dependentSchemas']);
const MAX_EXPANSION = 10_000;

export interface SchemaCost {
  recursive: boolean;
  /** One of its patterns could take a long time over a short text. */
  backtracks: boolean;
}

type Resolve = (reference: string) => Subschema;

/** Counts subschemas as if every `$ref` were written out. A cycle counts as infinite. */
function expansion(resolve: Resolve, follows: (keyword: string) => boolean): (schema: Subschema) => number {
  const sizes = new Map<Subschema, number>();
  return function size(schema: Subschema): number {
    if (!isRecord(schema)) return 1;
    const known = sizes.get(schema);
    if (known !== undefined) return known;
    sizes.set(schema, Infinity);
    let total = typeof schema.$ref === 'string' ? 1 + size(resolve(schema.$ref)) : 1;
    forEachSubschema(schema, (child, keyword) => {
      if (follows(keyword)) total += size(child);
    });
    sizes.set(schema, total);
    return total;
  };
}

/** Throws a `SchemaFault` for references that loop or multiply without moving into the value. */
export function costOf(root: JsonSchema, resolve: Resolve): SchemaCost {
  const onOneValue = expansion(resolve, (keyword) => SAME_VALUE.has(keyword));
  let slow = false;
  let refers = false;
  (function visit(schema: Subschema): void {
    if (!isRecord(schema)) return;
    if (schema.$ref !== undefined) {
      refers = true;
      if (onOneValue(schema) > MAX_EXPANSION) throw new SchemaFault('its references loop or multiply without end');
    }
    const patterns = [schema.pattern ?? [], Object.keys(schema.patternProperties ?? {})].flat() as string[];
    slow ||= patterns.some(mayBacktrack);
    forEachSubschema(schema, visit);
  })(root);
  const size = refers ? expansion(resolve, (keyword) => keyword !== '$defs')(root) : 0;
  return { recursive: size === Infinity, backtracks: slow };
}

/**
 * The validator's table of references, which stops it when its time is up. References are the only way for a schema
 * to multiply the work on a value, and watching them costs far less than `withinTimeLimit`.
 */
export function timedLookup(targets: Record<string, Subschema>): Record<string, Subschema> {
  const end = performance.now() + CHECK_LIMIT_MS;
  let followed = 0;
  return new Proxy(targets, {
    get(_targets, reference: string) {
      if (++followed % 256 === 0 && performance.now() > end) throw new OutOfTime();
      return targets[reference];
    },
  });
}
