// Holds the catalog against the running application.
import type { InputCheck, PropertyChecks } from '../../api/input-checks.js';
import type { OpenCatalog, ToolEntry } from '../../catalog/catalog.js';
import type { Parameter } from '../../catalog/parameter.js';
import { createReshape, type Reshape } from '../../catalog/reshape.js';
import { dereference, type Field, type ObjectShape, type Ref, type Shape } from '../../catalog/shape.js';
import { isDeepStrictEqual } from 'node:util';
import { remember } from '../../schema/checker.js';
import type { ServedFacts } from './caller.js';

/** A tool's entry as the application has it. `offered` lacks what the application drops, which `taken` still has. */
export interface HeldEntry {
  taken: ToolEntry;
  offered: ToolEntry;
}

export interface Holding {
  /** With the shapes of the held entries, once they have all been made. */
  catalog: OpenCatalog;
  /** Nothing if the entry stays as it is. */
  hold(entry: ToolEntry, facts: ServedFacts): HeldEntry | undefined;
}

type Use = keyof HeldEntry;

export function createHolding(catalog: OpenCatalog): Holding {
  const types = [...catalog.data.types];
  const reshapes = { taken: new Map<PropertyChecks, Reshape>(), offered: new Map<PropertyChecks, Reshape>() };

  const fieldsUnder = (properties: PropertyChecks, object: ObjectShape, use: Use, inner: Reshape): Field[] => {
    if (object.class === undefined) return object.fields;
    return object.fields.flatMap((field) => {
      const { missing, dropped, nested } = properties(catalog.classes[object.class!]!, field.key ?? field.name);
      if (dropped && use === 'offered') return [];
      // One that its type lets be missing is required only for the sake of its rules.
      const isExcused = field.demanded ? missing !== 'checked' : missing === 'skipped';
      const required = field.required && !dropped && !isExcused;
      return { ...field, required, shape: nested ? inner(field.shape) : field.shape };
    });
  };

  const reshapeUnder = (properties: PropertyChecks, use: Use): Reshape =>
    remember(reshapes[use], properties, () =>
      createReshape(types, (object, inner) => ({ ...object, fields: fieldsUnder(properties, object, use, inner) })),
    );

  const shapeUnder = (shape: Shape, { type, shared, properties }: InputCheck, use: Use): Shape => {
    const object = dereference(shape, types);
    // The application may run from compiled files while the catalog was read from their sources.
    if (object.kind !== 'object' || catalog.classes[object.class ?? -1]?.name !== type.name) return shape;
    const copy = reshapeUnder(properties, use)(shape);
    if (shared.length === 0) return copy;
    const changed = (dereference(copy, types) as ObjectShape).fields;
    const fields = object.fields.flatMap((field) =>
      shared.includes(field.sentAs ?? field.name) ? field : changed.filter(({ name }) => name === field.name),
    );
    return { kind: 'ref', id: types.push({ ...object, fields }) - 1 };
  };

  const parametersUnder = (entry: ToolEntry, { checks, isReservedHeader }: ServedFacts, use: Use): Parameter[] =>
    entry.parameters.flatMap((parameter): Parameter | [] => {
      if (parameter.from !== 'argument' && parameter.from !== 'flattened') return parameter;
      const { place } = parameter;
      if (place?.in === 'header' && isReservedHeader(place.key!)) return [];
      const check = checks.find((one) => one.in === place?.in && one.key === place.key);
      if (!check) return parameter;
      if (parameter.from === 'flattened')
        return { ...parameter, object: shapeUnder(parameter.object, check, use) as Ref };
      return { ...parameter, field: { ...parameter.field, shape: shapeUnder(parameter.field.shape, check, use) } };
    });

  return {
    catalog: { ...catalog, data: { ...catalog.data, types } },
    hold(entry, facts) {
      const taken = parametersUnder(entry, facts, 'taken');
      if (isDeepStrictEqual(taken, entry.parameters)) return undefined;
      return {
        taken: { ...entry, parameters: taken },
        offered: { ...entry, parameters: parametersUnder(entry, facts, 'offered') },
      };
    },
  };
}
