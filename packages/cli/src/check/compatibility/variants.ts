import { isDeepStrictEqual } from 'node:util';
import { followReference, isRecord, type JsonSchema } from '@class2mcp/core/internal';

const TYPES = ['null', 'boolean', 'number', 'string', 'array', 'object'] as const;
export type JsonType = (typeof TYPES)[number];

/** Schemas that all hold of one value. None at all allows anything. */
export type Conjunction = readonly unknown[];

/** One alternative of a schema, with references, unions and enums worked out. */
export interface Variant {
  type: JsonType;
  /** It is this one value. */
  only?: { value: unknown };
  /** The schemas whose keywords all hold of it. */
  parts: JsonSchema[];
}

/** Intersections of unions multiply. Past this, a comparison would not end in reasonable time. */
const MAX_VARIANTS = 50_000;

export class TooManyVariants extends Error {}

export function typeOf(value: unknown): JsonType {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : (typeof value as JsonType);
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function narrowToValues(variant: Variant, values: unknown[]): Variant[] {
  const ofType = values.filter((value) => typeOf(value) === variant.type);
  if (!variant.only) return ofType.map((value) => ({ ...variant, only: { value } }));
  return ofType.some((value) => isDeepStrictEqual(value, variant.only!.value)) ? [variant] : [];
}

function narrow(variants: Variant[], schema: unknown, root: unknown, open: unknown[]): Variant[] {
  if (schema === false || open.includes(schema)) return [];
  if (!isRecord(schema)) return variants;
  const within = (from: Variant[], child: unknown): Variant[] => narrow(from, child, root, [...open, schema]);
  const types = schema.type === undefined ? undefined : [schema.type].flat();
  let left = variants
    .filter(({ type }) => !types || types.includes(type) || (type === 'number' && types.includes('integer')))
    .map((variant) => ({ ...variant, parts: [...variant.parts, schema] }));
  if ('const' in schema) left = left.flatMap((variant) => narrowToValues(variant, [schema.const]));
  if (schema.enum) left = left.flatMap((variant) => narrowToValues(variant, listOf(schema.enum)));
  if (typeof schema.$ref === 'string') left = within(left, followReference(root, schema.$ref));
  for (const child of listOf(schema.allOf)) left = within(left, child);
  for (const union of [schema.anyOf, schema.oneOf]) {
    const before = left;
    if (Array.isArray(union)) left = union.flatMap((child) => within(before, child));
  }
  if (left.length > MAX_VARIANTS) throw new TooManyVariants();
  return left;
}

const ANYTHING: Variant[] = [
  ...[null, true, false].map((value) => ({ type: typeOf(value), only: { value }, parts: [] })),
  ...TYPES.slice(2).map((type) => ({ type, parts: [] })),
];

export function variantsOf(schemas: Conjunction, root: unknown): Variant[] {
  return schemas.reduce((variants: Variant[], schema) => narrow(variants, schema, root, []), ANYTHING);
}

/** Each part's value for a keyword. */
export function stated({ parts }: Variant, keyword: string): unknown[] {
  return parts.map((part) => part[keyword]).filter((value) => value !== undefined);
}

export function largest(variant: Variant, keyword: string, otherwise = 0): number {
  return Math.max(otherwise, ...stated(variant, keyword).filter((value) => typeof value === 'number'));
}

export function smallest(variant: Variant, keyword: string): number {
  return Math.min(Infinity, ...stated(variant, keyword).filter((value) => typeof value === 'number'));
}
