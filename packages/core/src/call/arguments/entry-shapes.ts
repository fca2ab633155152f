import { argumentsOf, type Entry } from '../../catalog/catalog.js';
import { dereference, type ObjectShape, type Shape, type TypeTable } from '../../catalog/shape.js';

/** Whether we call the method ourselves. Behind a route, the application makes and validates its arguments. */
export const isDirect = (entry: Entry): boolean => !(entry.kind === 'tool' && entry.route);

/** The shapes that are hydrated for an entry. */
export function inputShapes(entry: Entry): Shape[] {
  if (!isDirect(entry)) return [];
  return entry.parameters.flatMap((parameter) => {
    if (parameter.from === 'argument') return [parameter.field.shape];
    return parameter.from === 'flattened' ? [parameter.object] : [];
  });
}

/** All the arguments of an entry as one object. Other keys are those of the first flattened object that takes any. */
export function rootShape(entry: Entry, types: TypeTable): ObjectShape {
  const open = entry.parameters
    .flatMap((parameter) =>
      parameter.from === 'flattened' ? [dereference(parameter.object, types) as ObjectShape] : [],
    )
    .find((object) => object.rest);
  const fields = argumentsOf(entry, types);
  return { kind: 'object', fields, rest: open?.rest, restKeys: open?.restKeys, hidden: open?.hidden };
}
