import { isRecord, type JsonSchema } from '../api/json.js';
import type { ObjectShape, Shape } from '../catalog/shape.js';
import { followReference } from './pointer.js';

const ANY: Shape = { kind: 'any' };

/** The types that a JSON Schema names, without its other rules: enough to repair a value, never to accept one. */
export function outlineOf(root: JsonSchema): { shape: Shape; types: (Shape | ObjectShape)[] } {
  const types: (Shape | ObjectShape)[] = [];
  const objects = new Map<JsonSchema, Shape>();
  const entered = new Set<JsonSchema>();
  const union = (members: Shape[]): Shape => (members.length > 1 ? { kind: 'union', members } : (members[0] ?? ANY));

  const object = (schema: JsonSchema): Shape => {
    if (objects.has(schema)) return objects.get(schema)!;
    const shape: ObjectShape = { kind: 'object', fields: [] };
    objects.set(schema, { kind: 'ref', id: types.push(shape) - 1 });
    const required = Array.isArray(schema.required) ? schema.required : [];
    for (const [name, property] of Object.entries(isRecord(schema.properties) ? schema.properties : {})) {
      shape.fields.push({ name, shape: read(property), required: required.includes(name) });
    }
    shape.rest = read(schema.additionalProperties);
    return objects.get(schema)!;
  };

  const typed = (type: unknown, schema: JsonSchema): Shape => {
    if (type === 'object') return object(schema);
    if (type === 'string' || type === 'boolean' || type === 'null') return { kind: type };
    if (type === 'number' || type === 'integer') return { kind: 'number' };
    if (type !== 'array') return ANY;
    const items = Array.isArray(schema.prefixItems) ? schema.prefixItems.map(read) : [];
    return { kind: 'tuple', items, required: 0, rest: read(schema.items) };
  };

  const literal = (value: unknown): Shape => {
    if (value === null) return { kind: 'null' };
    return typeof value === 'object' ? ANY : { kind: 'enum', values: [value as string] };
  };

  const readKeywords = (schema: JsonSchema): Shape => {
    if (typeof schema.$ref === 'string') return read(followReference(root, schema.$ref));
    const literals = 'const' in schema ? [schema.const] : schema.enum;
    if (Array.isArray(literals)) return union(literals.map(literal));
    const branches = schema.anyOf ?? schema.oneOf;
    if (Array.isArray(branches) && !schema.properties) return union(branches.map(read));
    return union([schema.type ?? (schema.properties ? 'object' : [])].flat().map((type) => typed(type, schema)));
  };

  const read = (schema: unknown): Shape => {
    if (!isRecord(schema)) return ANY;
    if (entered.has(schema)) return objects.get(schema) ?? ANY;
    entered.add(schema);
    const shape = readKeywords(schema);
    entered.delete(schema);
    return shape;
  };

  return { shape: read(root), types };
}
