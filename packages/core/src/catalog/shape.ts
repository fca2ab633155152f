import type { Json, JsonSchema } from '../api/json.js';

/** The MCP SDK's own types that a method may return. `ContentBlock` stands for each kind of block too. */
export type ProtocolType =
  | 'CallToolResult'
  | 'ContentBlock'
  | 'ReadResourceResult'
  | 'GetPromptResult'
  | 'PromptMessage';

/** A type with no types inside it. */
export type Leaf =
  /** `any` and `unknown`. */
  | { kind: 'any' }
  | { kind: 'null' }
  /** `undefined` and `void`: a whole result, or a member of a union. */
  | { kind: 'undefined' }
  /** `pattern` comes from a template literal type. */
  | { kind: 'string'; pattern?: string }
  | { kind: 'number'; integer?: true }
  | { kind: 'boolean' }
  /** Literals of one JSON type, in source order. `names` are a numeric enum's members, in step with `values`. */
  | { kind: 'enum'; values: (string | number | boolean)[]; names?: string[] }
  | { kind: 'date' }
  | { kind: 'bigint' }
  | { kind: 'bytes'; as: 'Buffer' | 'Uint8Array' }
  | { kind: 'url' }
  | { kind: 'protocol'; type: ProtocolType };

export interface ListOf<T> {
  kind: 'array' | 'set';
  items: T;
}

/** A `Map` with string keys. */
export interface MapOf<T> {
  kind: 'map';
  values: T;
  /** The pattern that its keys match, if not all strings do. */
  keys?: string;
}

export interface TupleOf<T> {
  kind: 'tuple';
  items: T[];
  /** How many of `items` must be there. */
  required: number;
  /** The type of each item after `items`. */
  rest?: T;
}

/** Two or more members, none of them a union. */
export interface UnionOf<T> {
  kind: 'union';
  members: T[];
}

/** A place in the catalog's `types`. Every object is there, and so is any other type that contains itself. */
export interface Ref {
  kind: 'ref';
  id: number;
}

/** A type once the parsers have spoken. One shape serves one direction: a class has one for input, one for output. */
export type Shape = Ref | UnionOf<Shape> | ((Leaf | ListOf<Shape> | MapOf<Shape> | TupleOf<Shape>) & Parsed);

/** The input of a class that stands for a Standard Schema. */
export interface Parsed {
  /** That class's place in the catalog's `classes`. A direct call gets what its schema makes of the value. */
  parsedBy?: number;
}

export interface ObjectShape extends Parsed {
  kind: 'object';
  /** The type's name in the source. Two types may share one. */
  name?: string;
  fields: Field[];
  /** The type of every other key: an index signature, or `any` for `object`. Without it there are no other keys. */
  rest?: Shape;
  /** The pattern that the keys of `rest` match, if not all strings do. */
  restKeys?: string;
  /** Keys that are never taken and never sent, even under `rest`. */
  hidden?: string[];
  /** Its place in the catalog's `classes`, if it is a class that could be reached. */
  class?: number;
  /** The names of that class's constructor parameters. */
  construct?: string[];
  /** It was read from a schema rather than a type, so its fields' `required` is exact. */
  fromSchema?: true;
}

/** An argument, or a property of an object. It alone drives the published schema, validation and binding. */
export interface Field {
  /** Its name on the wire. */
  name: string;
  /** Its name in the code, where that differs. */
  key?: string;
  /** On a route: its name in the request, where that is not its name on the wire. */
  sentAs?: string;
  /** Has an `undefined` member only in a result. */
  shape: Shape;
  required: boolean;
  /** Only a validator makes it `required`. It is published as that, and its absence is the validator's to refuse. */
  demanded?: true;
  /** In a result such as `Omit<User, 'id'>`, which is no class itself: the class gives this property a `@Transform`. */
  transformed?: true;
  /** In a result whose shape has no `class`: a class declares this property all the same. */
  ofClass?: true;
  /** Its `schema` restates a validator's rules, which take some text that the same keywords do not. */
  validated?: true;
  /** Its `pattern` and `format` were written by a schema library, which alone can judge them. They are only published. */
  approximate?: true;
  description?: string;
  /** What the parsers add to the shape's own schema: published, and enforced on input. `default` is here too. */
  schema?: JsonSchema & { default?: Json };
}

/** Whether a value without this field fails the check of its type. */
export const mustBeGiven = ({ required, demanded }: Field): boolean => required && !demanded;

/** The name of the shape of TypeScript's `object`, which no declaration can have. */
export const ANY_OBJECT = 'object';

/** What a `Ref` points at. */
export type TypeTable = readonly (ObjectShape | Shape)[];

export function dereference(shape: Shape, types: TypeTable): Exclude<Shape, Ref> | ObjectShape {
  let found: ObjectShape | Shape = shape;
  while (found.kind === 'ref') found = types[found.id]!;
  return found;
}
