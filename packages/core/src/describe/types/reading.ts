import type { Direction } from '../../api/dto-library.js';
import type { ParameterInfo } from '../../api/parser.js';
import type { Answers } from '../plugins/chain.js';
import type { SourceObject, SourceParameter, SourceProperty, SourceType, Stated } from '../source.js';
import type { Reached } from './classes.js';

export type { Direction };

/** A parameter or property, with what the parsers say of it. */
export interface ValueReading {
  source: SourceParameter | SourceProperty;
  answers: Answers;
  /** What they were given. */
  info?: ParameterInfo;
  /** `Class.method`, or the name of the type that has the property. */
  subject: string;
  /** Never taken and never sent. */
  hidden: boolean;
}

export interface ObjectReading {
  values: ValueReading[];
  reached?: Reached;
  /** The name of a class whose rules apply here, but which could not be reached. */
  unreached?: string;
  /** The type that is taken in the object's place, as a schema's is for its class. It then has no `values`. */
  standIn?: { type: SourceType; stated?: Stated };
  /** Its class stands for a schema, which a direct call is parsed by. */
  isParsed?: boolean;
}

export type Readings = (object: SourceObject, direction: Direction) => ObjectReading;

/** One value for each direction. */
export function byDirection<T>(make: () => T): Record<Direction, T> {
  return { input: make(), output: make() };
}

export function alternatives(type: SourceType): SourceType[] {
  return type.kind === 'union' ? type.members : [type];
}

export function admitsUndefined(type: SourceType): boolean {
  return alternatives(type).some(({ kind }) => kind === 'undefined');
}

/** The types directly inside one that is no object, each with its step in a path. */
export function innerTypes(type: SourceType): [step: string, type: SourceType][] {
  switch (type.kind) {
    case 'array':
    case 'set':
      return [['[]', type.items]];
    case 'map':
      return [['.*', type.values]];
    case 'union':
      return type.members.map((member) => ['', member]);
    case 'tuple':
      return [...type.items, ...(type.rest ? [type.rest] : [])].map((item, index) => [`[${index}]`, item]);
    default:
      return [];
  }
}

/** The objects that a type is or holds, without looking into them. */
export function objectsIn(type: SourceType): SourceObject[] {
  const seen = new Set([type]);
  for (const each of seen) for (const [, inner] of innerTypes(each)) seen.add(inner);
  return [...seen].filter((each) => each.kind === 'object');
}

/** The objects directly inside an object, but for those in its hidden properties. */
export function objectsBelow(object: SourceObject, { values, standIn }: ObjectReading): SourceObject[] {
  if (standIn) return objectsIn(standIn.type);
  const types = values.filter(({ hidden }) => !hidden).map(({ source }) => source.type);
  return [...types, ...(object.rest ? [object.rest] : [])].flatMap(objectsIn);
}

/** The properties that can travel in one direction. */
export function travelling(object: SourceObject, direction: Direction): SourceProperty[] {
  return object.properties.filter((property) => direction === 'output' || !property.getter);
}
