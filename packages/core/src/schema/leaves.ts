// The one table of the types that hold no others. A new one needs a row here, a member of `Leaf`, and a reader.
import type { Direction } from '../api/dto-library.js';
import { isRecord, type JsonSchema } from '../api/json.js';
import type { Leaf } from '../catalog/shape.js';
import { compilePattern } from './patterns.js';
import { BIGINT_PATTERN, dateText, isBase64, isBigintText, isDateText, isUrlText, toBase64 } from './wire-forms.js';

export interface LeafType<L extends Leaf = Leaf> {
  schema(leaf: L, direction: Direction): JsonSchema;
  /** What it takes, to follow "must be". */
  words(leaf: L): string[];
  /** Whether JSON is of this type. */
  test(leaf: L): (json: unknown) => boolean;
  /** Makes the value that JSON which has passed `test` stands for. None where the JSON is the value. */
  revive?(json: string, leaf: L): unknown;
  /** The JSON of a result's value, or `undefined` for one of another type. None where a value is its own JSON. */
  send?(this: void, value: unknown): unknown;
  /** Of the members of a union that take one value, the lowest rank has it. So a string stays one if it may. */
  rank?: number;
}

const NULL: LeafType = {
  schema: () => ({ type: 'null' }),
  words: () => ['null'],
  test: () => (json) => json === null,
  send: (value) => (value === null || value === undefined ? null : undefined),
};

const LEAVES: { [Kind in Leaf['kind']]: LeafType<Extract<Leaf, { kind: Kind }>> } = {
  any: { schema: () => ({}), words: () => ['any value'], test: () => () => true },
  null: NULL,
  undefined: { ...NULL, revive: () => undefined, rank: 1 },
  string: {
    schema: ({ pattern }) => (pattern === undefined ? { type: 'string' } : { type: 'string', pattern }),
    words: ({ pattern }) => [pattern === undefined ? 'a string' : `a string that matches ${pattern}`],
    test({ pattern }) {
      if (pattern === undefined) return (json) => typeof json === 'string';
      const compiled = compilePattern(pattern);
      return (json) => typeof json === 'string' && compiled.test(json);
    },
  },
  number: {
    schema: ({ integer }) => ({ type: integer ? 'integer' : 'number' }),
    words: ({ integer }) => [integer ? 'an integer' : 'a number'],
    test: ({ integer }) => (integer ? Number.isInteger : Number.isFinite),
  },
  boolean: {
    schema: () => ({ type: 'boolean' }),
    words: () => ['a boolean'],
    test: () => (json) => typeof json === 'boolean',
  },
  enum: {
    schema: ({ values, names }) => ({
      type: values.every(Number.isInteger) ? 'integer' : typeof values[0],
      enum: [...values],
      ...(names && { description: values.map((value, at) => `${value} = ${names[at]}`).join(', ') }),
    }),
    words: ({ values, names }) => values.map((value, at) => JSON.stringify(value) + (names ? ` (${names[at]})` : '')),
    test({ values }) {
      const known = new Set<unknown>(values);
      return (json) => known.has(json);
    },
  },
  date: {
    schema: () => ({ type: 'string', format: 'date-time' }),
    words: () => ['a date and time with its zone, like "2026-01-31T09:30:00Z", or a date'],
    test: () => isDateText,
    revive: (json) => new Date(json.toUpperCase()),
    send(value) {
      // A database driver may have made the text already.
      const date = isDateText(value) ? new Date(value.toUpperCase()) : value;
      return date instanceof Date ? dateText(date) : undefined;
    },
    rank: 1,
  },
  bigint: {
    schema: () => ({ type: 'string', pattern: BIGINT_PATTERN }),
    words: () => ['a whole number written as a string'],
    test: () => isBigintText,
    revive: (json) => BigInt(json),
    send: (value) =>
      typeof value === 'bigint' || Number.isSafeInteger(value) || isBigintText(value) ? String(value) : undefined,
    rank: 1,
  },
  bytes: {
    schema: () => ({ type: 'string', contentEncoding: 'base64' }),
    words: () => ['a base64 string'],
    test: () => isBase64,
    revive: (json, { as }) =>
      as === 'Buffer' ? Buffer.from(json, 'base64') : new Uint8Array(Buffer.from(json, 'base64')),
    send: (value) => (value instanceof Uint8Array ? toBase64(value) : undefined),
    rank: 2,
  },
  url: {
    // A URL may hold characters that the `uri` format forbids, and a client would then refuse the whole result.
    schema: (_leaf, direction) => (direction === 'input' ? { type: 'string', format: 'uri' } : { type: 'string' }),
    words: () => ['an absolute URL'],
    test: () => isUrlText,
    revive: (json) => new URL(json),
    send: (value) => (value instanceof URL ? value.href : isUrlText(value) ? value : undefined),
    rank: 1,
  },
  protocol: { schema: () => ({ type: 'object' }), words: () => ['an object'], test: () => isRecord },
};

export const isLeaf = (shape: { kind: string }): shape is Leaf => Object.hasOwn(LEAVES, shape.kind);

export const leafType = ({ kind }: Leaf): LeafType => LEAVES[kind];
