import type { Direction } from '../api/dto-library.js';
import type { JsonSchema } from '../api/json.js';
import {
  ANY_OBJECT,
  type Field,
  type ObjectShape,
  type Shape,
  type TupleOf,
  type TypeTable,
} from '../catalog/shape.js';
import { typesToDefine } from './definitions.js';
import { leafType } from './leaves.js';
import { splitKeywords, withKeywords } from './merge-keywords.js';
import { type AnyShape, asRecord, type UnionMember, membersOf, partsOf } from './type-graph.js';

export type { Direction };

/** Whether a property of a result may leave its type, as it does when a `@Transform` rewrites it. */
export type IsOpen = (object: ObjectShape, field: Field) => boolean;

function anyOf(schemas: JsonSchema[]): JsonSchema {
  const distinct = [...new Map(schemas.map((schema) => [JSON.stringify(schema), schema])).values()];
  return distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? {});
}

/** Whether a result must have this property. Entities are often less complete than their classes say. */
export function isAlwaysSent(object: ObjectShape, field: Field, types: TypeTable): boolean {
  if (!field.required || object.class !== undefined) return false;
  return !membersOf(field.shape, types).some(({ kind }) => kind === 'undefined' || kind === 'any');
}

/** A property that is `undefined` is left out, where any other `undefined` is sent as `null`. */
function withoutUndefined(shape: Shape): Shape {
  return shape.kind === 'union'
    ? { ...shape, members: shape.members.filter(({ kind }) => kind !== 'undefined') }
    : shape;
}

/** A shape as a self-contained JSON Schema, in the subset that every client takes. */
export function schemaOfShape(root: AnyShape, types: TypeTable, direction: Direction, isOpen?: IsOpen): JsonSchema {
  const defined = typesToDefine(root, types);
  const names = new Map<number, string>();
  const taken = new Set<string>();
  const isInput = direction === 'input';

  const nameOf = (id: number): string => {
    if (names.has(id)) return names.get(id)!;
    const type = types[id]!;
    const base = (type.kind === 'object' && type.name?.replaceAll(/\W+/g, '_').replaceAll(/^_+|_+$/g, '')) || 'Type';
    let name = base;
    for (let count = 2; taken.has(name); count++) name = `${base}${count}`;
    taken.add(name);
    names.set(id, name);
    return name;
  };

  // Repeating a nested type in full would double the schema at each level of tuples.
  const outline = (shape: UnionMember): JsonSchema => {
    if (shape.kind === 'object' && shape.name === ANY_OBJECT) return write(shape);
    if (shape.kind === 'object' || shape.kind === 'map') return { type: 'object' };
    return partsOf(shape).length > 0 ? { type: 'array', items: {} } : write(shape);
  };

  const tuple = ({ items, required, rest }: TupleOf<Shape>): JsonSchema => ({
    type: 'array',
    ...(items.length > 0 && { prefixItems: items.map(write) }),
    // Without a rest, `maxItems` leaves this nothing to admit. It is for the clients that do not read `prefixItems`.
    items: rest ? write(rest) : anyOf(items.flatMap((item) => membersOf(item, types)).map(outline)),
    ...(required > 0 && { minItems: required }),
    ...(!rest && { maxItems: items.length }),
  });

  const property = (object: ObjectShape, field: Field): JsonSchema => {
    const typed = write(withoutUndefined(field.shape));
    const own = isOpen?.(object, field) ? { anyOf: [typed, {}] } : typed;
    // A client checks a result against its schema, and nothing holds a result to the rules for input.
    const schema = withKeywords(own, isInput ? field.schema : field.schema && splitKeywords(field.schema).notes);
    const text = field.description ?? (field.schema?.description as string | undefined);
    if (!text) return schema;
    schema.description = typeof own.description === 'string' ? `${text} (${own.description})` : text;
    return schema;
  };

  const object = (shape: ObjectShape): JsonSchema => {
    const { fields, rest, restKeys } = shape;
    const required = fields.filter((field) => (isInput ? field.required : isAlwaysSent(shape, field, types)));
    const schema: JsonSchema = { type: 'object' };
    if (fields.length > 0 || !rest) {
      schema.properties = Object.fromEntries(fields.map((field) => [field.name, property(shape, field)]));
    }
    if (required.length > 0) schema.required = required.map((field) => field.name);
    if (rest && restKeys !== undefined) schema.patternProperties = { [restKeys]: write(withoutUndefined(rest)) };
    if (rest && restKeys === undefined) schema.additionalProperties = write(withoutUndefined(rest));
    else if (isInput) schema.additionalProperties = false;
    return schema;
  };

  const write = (shape: AnyShape): JsonSchema => {
    switch (shape.kind) {
      case 'ref':
        return defined.has(shape.id) ? { $ref: `#/$defs/${nameOf(shape.id)}` } : write(types[shape.id]!);
      case 'array':
      case 'set':
        return { type: 'array', items: write(shape.items) };
      case 'map':
        return object(asRecord(shape));
      case 'tuple':
        return tuple(shape);
      case 'union':
        return anyOf(shape.members.map(write));
      case 'object':
        if (isInput || shape.name !== ANY_OBJECT) return object(shape);
        return { anyOf: [object(shape), { type: 'array', items: {} }] };
      default:
        return leafType(shape).schema(shape, direction);
    }
  };

  const schema = write(root.kind === 'ref' ? types[root.id]! : root);
  const definitions: [string, JsonSchema][] = [];
  for (const [id, name] of names) definitions.push([name, write(types[id]!)]);
  return definitions.length > 0 ? { ...schema, $defs: Object.fromEntries(definitions) } : schema;
}
