import type { ParameterInfo } from '../../api/parser.js';
import { DTO_LIBRARIES } from '../../catalog/dto-libraries.js';
import { membersOf } from '../../schema/type-graph.js';
import type { Field, ObjectShape, Ref, Shape } from '../../catalog/shape.js';
import type { Answers } from '../plugins/chain.js';
import type { SourceObject, SourceProperty, SourceType } from '../source.js';
import type { Reached } from './classes.js';
import { type Complaints, resolveField } from './field.js';
import { unionOf } from './narrow.js';
import { Obstacles, wireName } from './obstacles.js';
import { byDirection, type Direction, type Readings, type ValueReading } from './reading.js';

/** Entities are often less complete than their classes say, also through `Omit`, `Pick` or a spread. */
function asEntityField(object: SourceObject, { declaredIn, decorators }: SourceProperty): Partial<Field> {
  if (object.class) return { required: false };
  if (!declaredIn) return {};
  const isTransformed = decorators.some((use) => DTO_LIBRARIES.some((library) => library.transformsResult?.(use)));
  return { required: false, ...(isTransformed && { transformed: true }) };
}

/** Turns source types into the catalog's table of shapes. It is only given types that have no obstacle. */
export class Shapes {
  readonly types: (ObjectShape | Shape)[] = [];
  readonly obstacles: Record<Direction, Obstacles>;
  /** Every answer behind each field. */
  readonly traces = new WeakMap<Field, Answers['fields']>();
  /** What the parsers were given for each field. */
  readonly infos = new WeakMap<Field, ParameterInfo>();
  readonly #readings: Readings;
  readonly #complaints: Complaints;
  readonly #place: (reached: Reached) => number;
  readonly #made = byDirection(() => new Map<SourceType, Shape | undefined>());
  /** Objects are filled in from a queue, so that a long chain of types needs no deep stack. */
  readonly #unfilled: (() => void)[] = [];

  constructor(readings: Readings, complaints: Complaints, place: (reached: Reached) => number) {
    this.#readings = readings;
    this.#complaints = complaints;
    this.#place = place;
    this.obstacles = { input: new Obstacles(readings, 'input'), output: new Obstacles(readings, 'output') };
  }

  shape(type: SourceType, direction: Direction): Shape {
    return this.#filled(this.#shape(type, direction));
  }

  field(value: ValueReading, direction: Direction): Field {
    return this.#filled(this.#field(value, direction));
  }

  /** A copy of an object in which no property is required only because a validator demands it. `why` is for `explain`. */
  withoutDemands(object: ObjectShape, why: string): Ref {
    const fields = object.fields.map((field): Field => {
      if (!field.demanded) return field;
      const copy = { ...field, required: false, demanded: undefined };
      const trace = new Map(this.traces.get(field));
      const [demand, ...others] = trace.get('required')!;
      this.traces.set(copy, trace.set('required', [{ ...demand!, ignored: why }, ...others]));
      return copy;
    });
    return this.#reserve({ ...object, fields });
  }

  #filled<T>(made: T): T {
    for (const fill of this.#unfilled) fill();
    this.#unfilled.length = 0;
    return made;
  }

  #field(value: ValueReading, direction: Direction): Field {
    const typed = this.#shape(value.source.type, direction);
    const { type } = value.source;
    const stated =
      value.source.stated ?? (type.kind === 'object' ? this.#readings(type, direction).standIn?.stated : undefined);
    const stating = stated === value.source.stated ? value : { ...value, source: { ...value.source, stated } };
    const { field, trace } = resolveField(stating, typed, {
      direction,
      types: this.types,
      complaints: this.#complaints,
    });
    this.traces.set(field, trace);
    if (value.info) this.infos.set(field, value.info);
    return field;
  }

  #reserve(shape: ObjectShape | Shape): Ref {
    return { kind: 'ref', id: this.types.push(shape) - 1 };
  }

  #shape(type: SourceType, direction: Direction): Shape {
    const made = this.#made[direction];
    // Begun but not finished: the type contains itself, and so needs a place in the table.
    if (made.has(type) && !made.get(type)) made.set(type, this.#reserve({ kind: 'any' }));
    if (made.has(type)) return made.get(type)!;
    made.set(type, undefined);
    const shape = this.#convert(type, direction);
    const reserved = made.get(type) as Ref | undefined;
    if (reserved) this.types[reserved.id] = shape;
    else made.set(type, shape);
    return reserved ?? shape;
  }

  #convert(type: SourceType, direction: Direction): Shape {
    const inner = (each: SourceType): Shape => this.#shape(each, direction);
    switch (type.kind) {
      case 'array':
      case 'set':
        return { kind: type.kind, items: inner(type.items) };
      case 'map':
        return { kind: 'map', values: inner(type.values), ...(type.keys !== undefined && { keys: type.keys }) };
      case 'tuple': {
        const { items, required, rest } = type;
        return { kind: 'tuple', items: items.map(inner), required, ...(rest && { rest: inner(rest) }) };
      }
      case 'union': {
        const members = type.members.filter((member) => !this.obstacles[direction].find(member, 'blocked'));
        return unionOf(members.map(inner)) ?? { kind: 'null' };
      }
      case 'object': {
        const { standIn, isParsed, reached } = this.#readings(type, direction);
        if (standIn) {
          const taken = inner(standIn.type);
          // A schema is read once for each class, so these shapes are that class's alone.
          for (const member of isParsed ? membersOf(taken, this.types) : []) member.parsedBy = this.#place(reached!);
          return taken;
        }
        const shape: ObjectShape = { kind: 'object', ...(type.name && { name: type.name }), fields: [] };
        if (type.fromSchema) shape.fromSchema = true;
        if (isParsed) shape.parsedBy = this.#place(reached!);
        this.#unfilled.push(() => this.#fill(shape, type, direction));
        return this.#reserve(shape);
      }
      case 'context':
      case 'signal':
      case 'unsupported':
        return { kind: 'any' };
      default:
        return { ...type };
    }
  }

  #fill(shape: ObjectShape, object: SourceObject, direction: Direction): void {
    const obstacles = this.obstacles[direction];
    const { values, reached } = this.#readings(object, direction);
    const hasRest = object.rest && !obstacles.find(object.rest, 'blocked');
    obstacles.find(object, 'blocked');
    shape.fields = obstacles.offered(object).map((value) => {
      const field = this.#field(value, direction);
      if (direction === 'input') return field;
      if (!reached && (object.class ?? (value.source as SourceProperty).declaredIn)) field.ofClass = true;
      return Object.assign(field, asEntityField(object, value.source));
    });
    if (hasRest) Object.assign(shape, { rest: this.#shape(object.rest!, direction), restKeys: object.restKeys });
    const shown = new Set(shape.fields.map(({ name }) => name));
    const hidden = values.filter((value) => value.hidden).flatMap((value) => [value.source.name, wireName(value)]);
    if (hidden.length > 0) shape.hidden = [...new Set(hidden)].filter((name) => !shown.has(name));
    if (reached) shape.class = this.#place(reached);
    const construct = reached && direction === 'input' ? object.class!.constructorParameters() : [];
    if (construct.length > 0) shape.construct = construct;
  }
}
