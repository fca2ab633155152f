// Where each argument of a route's tool goes. Planned once for a tool.
import type { ToolEntry } from '../../catalog/catalog.js';
import type { RouteCall, RoutePlace, Style } from '../../catalog/route-call.js';
import { dereference, type Field, type ObjectShape, type TypeTable } from '../../catalog/shape.js';

export interface Slot extends RoutePlace {
  field: Field;
  /** The DTO that it is a property of. */
  of?: ObjectShape;
}

/** The arguments of a route's tool, in order, each with its place in the request. */
export function slotsOf({ parameters }: ToolEntry, types: TypeTable): Slot[] {
  return parameters.flatMap((parameter): Slot[] => {
    if (parameter.from === 'argument' && parameter.place) return [{ ...parameter.place, field: parameter.field }];
    if (parameter.from !== 'flattened' || !parameter.place) return [];
    const of = dereference(parameter.object, types) as ObjectShape;
    return of.fields.map((field) => ({ in: parameter.place!.in, key: field.sentAs ?? field.name, field, of }));
  });
}

/** The style that the catalog gives one key, or with no key those that have none. */
export function styleAt({ styles, jsonKeys }: RouteCall, { in: part, key }: RoutePlace): Style | undefined {
  if (part === 'query' && key !== undefined && jsonKeys?.includes(key)) return { as: 'json' };
  return styles?.find((place) => place.in === part && place.key === key)?.style;
}
