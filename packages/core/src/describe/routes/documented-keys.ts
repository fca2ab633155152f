// What an operation's documentation says of the keys of a query or a body that one parameter takes whole.
import { dereference, type Field, type Shape } from '../../catalog/shape.js';
import { membersOf } from '../../schema/type-graph.js';
import type { Plugin } from '../plugins/plugins.js';
import { narrow } from '../types/narrow.js';
import type { Shapes } from '../types/shapes.js';
import { demandsOf, isRequiredByType } from './required.js';
import type { DocumentedInput } from './route-hooks.js';

/** With the id of the parser that read it. */
export type DocumentedKey = DocumentedInput & { by: string };

/** Whatever is said of the property itself comes first. A keyword that contradicts its type is passed over. */
function documentedField(field: Field, said: DocumentedKey, shapes: Shapes, chain: Plugin[]): Field {
  const copy = { ...field };
  const trace = new Map(shapes.traces.get(field));
  const record = (key: string, value: unknown): unknown =>
    trace.set(key, [{ parser: said.by, value }, ...(trace.get(key) ?? [])]);
  const takesNull = membersOf(field.shape, shapes.types).some(({ kind }) => kind === 'null');
  for (const [keyword, value] of Object.entries(said.schema)) {
    if (trace.get(`schema.${keyword}`)?.length || (keyword === 'type' && value !== 'integer')) continue;
    const nullable =
      keyword === 'type' ? [value, 'null'] : keyword === 'enum' ? [...(value as unknown[]), null] : value;
    const narrowed = narrow(copy.shape, keyword, takesNull ? nullable : value, shapes.types);
    if (!narrowed) continue;
    copy.shape = narrowed.shape;
    if (Object.keys(narrowed.keywords).length > 0) copy.schema = { ...copy.schema, ...narrowed.keywords };
    record(`schema.${keyword}`, value);
  }
  if (said.description && !field.description) record('description', (copy.description = said.description));
  if (!said.required && isRequiredByType(field, shapes) && !demandsOf(field, shapes, chain).includes(true)) {
    record('required', (copy.required = false));
  }
  shapes.traces.set(copy, trace);
  return copy;
}

/** The object is copied, since another route may document it in another way. */
export function withDocumentedKeys(shape: Shape, keys: DocumentedKey[], shapes: Shapes, chain: Plugin[]): Shape {
  const object = dereference(shape, shapes.types);
  if (object.kind !== 'object' || keys.length === 0) return shape;
  const fields = object.fields.map((field) => {
    const said = keys.find(({ key }) => key === (field.sentAs ?? field.name));
    return said ? documentedField(field, said, shapes, chain) : field;
  });
  return { kind: 'ref', id: shapes.types.push({ ...object, fields }) - 1 };
}
