// Which properties of a route's DTOs are required.
import { createReshape, type Reshape } from '../../catalog/reshape.js';
import { isFileShape } from '../../catalog/file-argument.js';
import type { Field, ObjectShape, Shape } from '../../catalog/shape.js';
import { reachable } from '../../schema/type-graph.js';
import type { Plugin } from '../plugins/plugins.js';
import type { Shapes } from '../types/shapes.js';
import type { InputHooks } from './route-hooks.js';

/** The fields of an object that are to be optional, though the chain of parsers has them required. */
type Excuse = (object: ObjectShape) => Field[];

export interface RequiredRules {
  /** In a DTO that has validators or API documentation, a property that neither demands is optional. */
  asDemanded: Reshape;
  /** Every property is optional, at any depth. */
  partial: Reshape;
}

const made = new WeakMap<Shapes, RequiredRules>();

/** `by` is who `explain` names for the change. A shape in which nothing changes is not copied. */
function loosening(shapes: Shapes, by: string, excuse: Excuse): Reshape {
  const { types, traces, infos } = shapes;
  const excused = new Map<ObjectShape, Field[]>();
  const excusedIn = (type: ObjectShape | Shape): Field[] => {
    if (type.kind !== 'object' || isFileShape(type)) return [];
    return excused.get(type) ?? excused.set(type, excuse(type)).get(type)!;
  };
  const reshape = createReshape(types, (object, inner) => {
    const fields = object.fields.map((field) => {
      const isExcused = excusedIn(object).includes(field);
      const copy = { ...field, shape: inner(field.shape), required: field.required && !isExcused };
      const trace = new Map(traces.get(field));
      if (isExcused) trace.set('required', [{ parser: by, value: false }, ...(trace.get('required') ?? [])]);
      traces.set(copy, trace);
      if (infos.has(field)) infos.set(copy, infos.get(field)!);
      return copy;
    });
    return { ...object, fields, ...(object.rest && { rest: inner(object.rest) }) };
  });
  return (shape) =>
    [...reachable([shape], types)].some((id) => excusedIn(types[id]!).length > 0) ? reshape(shape) : shape;
}

export const isRequiredByType = (field: Field, shapes: Shapes): boolean =>
  field.required && shapes.traces.get(field)?.get('required')?.[0]?.parser === 'signature';

/** Whether each parser that knows a property has a library that refuses a DTO without it. */
export function demandsOf(field: Field, shapes: Shapes, chain: Plugin[]): boolean[] {
  const info = shapes.infos.get(field);
  return info ? chain.flatMap(({ parser }) => (parser as InputHooks).demands?.(info) ?? []) : [];
}

function undemanded(shapes: Shapes, chain: Plugin[]): Excuse {
  return ({ fields, fromSchema }) => {
    const answers = fromSchema ? [] : fields.map((field) => demandsOf(field, shapes, chain));
    if (answers.flat().length === 0) return [];
    return fields.filter((field, index) => isRequiredByType(field, shapes) && !answers[index]!.includes(true));
  };
}

/** All the routes of a project share the copies that these make. */
export function requiredRules(shapes: Shapes, chain: Plugin[]): RequiredRules {
  if (!made.has(shapes)) {
    made.set(shapes, {
      asDemanded: loosening(shapes, 'route', undemanded(shapes, chain)),
      partial: loosening(shapes, 'partial', ({ fields }) => fields.filter(({ required }) => required)),
    });
  }
  return made.get(shapes)!;
}
