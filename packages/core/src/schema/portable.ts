import { isRecord, type JsonSchema } from '../api/json.js';
import { followReference } from './pointer.js';
import { mapSubschemas } from './subschemas.js';

/** Under these, `false` is the usual way to say that there is nothing more. */
const CLOSING = new Set(['additionalProperties', 'additionalItems', 'unevaluatedProperties', 'unevaluatedItems']);

/** A schema that others wrote, in the subset that every client takes. A list of types becomes `anyOf`, unless kept. */
export function toPortable(given: JsonSchema, { keepTypeLists = false } = {}): JsonSchema {
  const {
    $schema: _dialect,
    $id: _id,
    ...schema
  } = mapSubschemas(given, (child, keyword) => {
    if (isRecord(child)) return toPortable(child, { keepTypeLists });
    if (child) return {};
    return CLOSING.has(keyword) ? false : { not: {} };
  });
  // Some clients refuse `not`, and a tuple's `maxItems` says the same.
  if (given.items === false && Array.isArray(schema.prefixItems)) {
    Object.assign(schema, { items: {}, maxItems: schema.maxItems ?? schema.prefixItems.length });
  }
  if (keepTypeLists || !Array.isArray(schema.type)) {
    if ([schema.type].flat().includes('array')) schema.items ??= {};
    return schema;
  }
  const { type, ...rest } = schema;
  const anyOf = (type as string[]).map((one) =>
    one === 'array' ? { type: one, items: rest.items ?? {} } : { type: one },
  );
  return rest.anyOf ? { ...rest, allOf: [...((rest.allOf ?? []) as unknown[]), { anyOf }] } : { ...rest, anyOf };
}

/** A schema of objects as one object with no combinator. For a union that admits more than the schema did. */
export function toObjectRoot(root: JsonSchema): JsonSchema | undefined {
  const flatten = (schema: unknown, depth: number): JsonSchema | undefined => {
    if (!isRecord(schema) || depth > 16) return undefined;
    const { $ref, anyOf, oneOf, allOf, ...own } = schema;
    const branches = typeof $ref === 'string' ? [followReference(root, $ref)] : (anyOf ?? oneOf ?? allOf);
    if (!Array.isArray(branches))
      return own.type === 'object' ? { ...own, properties: own.properties ?? {} } : undefined;
    const objects = branches.map((branch) => flatten(branch, depth + 1));
    if (!objects.every((one) => one !== undefined)) return undefined;
    if (objects.length === 1) return { ...objects[0], ...own };
    const byName = new Map<string, Map<string, unknown>>();
    for (const [name, property] of objects.flatMap((one) => Object.entries(one.properties as JsonSchema))) {
      byName.set(name, (byName.get(name) ?? new Map()).set(JSON.stringify(property), property));
    }
    const properties = [...byName].map(([name, forms]) => {
      const all = [...forms.values()];
      return [name, all.length > 1 ? { [allOf ? 'allOf' : 'anyOf']: all } : all[0]];
    });
    const lists = objects.map((one) => (one.required ?? []) as string[]);
    const required = [...new Set(lists.flat())].filter((name) => allOf || lists.every((list) => list.includes(name)));
    return { type: 'object', properties: Object.fromEntries(properties), required, ...own };
  };
  return flatten(root, 0);
}

/** The schema of `{ result }`, for clients that take only an object. Local references move with it. */
export function wrapAsResult(schema: JsonSchema): JsonSchema {
  const move = (child: unknown): unknown => {
    if (!isRecord(child)) return child;
    const moved = mapSubschemas(child, move);
    if (typeof moved.$ref === 'string')
      moved.$ref = moved.$ref.replace(/^#(?=$|\/(?!\$defs\/))/, '#/properties/result');
    return moved;
  };
  const { $defs, $schema, $id, ...result } = move(schema) as JsonSchema;
  const kept = Object.entries({ $schema, $id, $defs }).filter(([, value]) => value !== undefined);
  return { type: 'object', properties: { result }, required: ['result'], ...Object.fromEntries(kept) };
}
