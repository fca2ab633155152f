import { isRecord } from '../../api/json.js';

type Check = [expected: string, holds: (value: unknown) => boolean];

const isList = (value: unknown): value is unknown[] => Array.isArray(value);
const isSchema = (value: unknown): boolean => isRecord(value) || typeof value === 'boolean';

function isPattern(value: unknown): boolean {
  return ['u', ''].some((flags) => {
    try {
      return typeof value === 'string' && !!new RegExp(value, flags);
    } catch {
      return false;
    }
  });
}

const NUMBER: Check = ['a number', (value) => typeof value === 'number'];
const COUNT: Check = ['a whole number, 0 or more', (value) => Number.isInteger(value) && (value as number) >= 0];
const TEXT: Check = ['a string', (value) => typeof value === 'string'];
const FLAG: Check = ['true or false', (value) => typeof value === 'boolean'];
const SCHEMA: Check = ['a schema', isSchema];
const SCHEMAS: Check = ['a list of schemas', (value) => isList(value) && value.length > 0 && value.every(isSchema)];
const TYPES = ['string', 'number', 'integer', 'boolean', 'null', 'array', 'object'];

/** For each keyword: what its value must be, and the JSON type that it speaks of. */
const KEYWORDS = new Map<string, [Check, string?]>([
  ['type', [['a JSON type', (value) => [value].flat().every((type) => TYPES.includes(type as string))]]],
  ['enum', [['a list of values', (value) => isList(value) && value.length > 0]]],
  ['examples', [['a list of values', isList]]],
  ['title', [TEXT]],
  ['format', [TEXT]],
  ['deprecated', [FLAG]],
  ['not', [SCHEMA]],
  ['allOf', [SCHEMAS]],
  ['anyOf', [SCHEMAS]],
  ['oneOf', [SCHEMAS]],
  ['minimum', [NUMBER, 'number']],
  ['maximum', [NUMBER, 'number']],
  ['exclusiveMinimum', [NUMBER, 'number']],
  ['exclusiveMaximum', [NUMBER, 'number']],
  ['multipleOf', [['a number above 0', (value) => typeof value === 'number' && value > 0], 'number']],
  ['minLength', [COUNT, 'string']],
  ['maxLength', [COUNT, 'string']],
  ['pattern', [['a regular expression, as a string', isPattern], 'string']],
  ['items', [SCHEMA, 'array']],
  ['contains', [SCHEMA, 'array']],
  ['minItems', [COUNT, 'array']],
  ['maxItems', [COUNT, 'array']],
  ['uniqueItems', [FLAG, 'array']],
  ['properties', [['an object', isRecord], 'object']],
  ['required', [['a list of names', isList], 'object']],
  ['additionalProperties', [SCHEMA, 'object']],
  ['minProperties', [COUNT, 'object']],
  ['maxProperties', [COUNT, 'object']],
]);

/** What the value of a keyword should have been, if it is no such value. */
export function expectedOf(keyword: string, value: unknown): string | undefined {
  const [expected, holds] = KEYWORDS.get(keyword)?.[0] ?? [];
  return holds && !holds(value) ? expected : undefined;
}

/** The JSON type that a keyword speaks of, if it speaks of only one. */
export function subjectOf(keyword: string): string | undefined {
  return KEYWORDS.get(keyword)?.[1];
}
