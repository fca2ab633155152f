import { isObject, textOf } from './json.js';
import type { Schema } from './model.js';

/** A schema with its own `$ref` followed. */
export function resolved(schema: unknown, root: Schema): Schema {
  if (!isObject(schema)) return {};
  const { $ref, ...rest } = schema as Schema;
  if (!$ref) return schema;
  const keys = $ref.split('/').slice(1);
  const target = keys.reduce((at: unknown, key) => (isObject(at) ? at[decodeURIComponent(key)] : undefined), root);
  return { ...(target as Schema), ...rest };
}

export function membersOf(schema: Schema): Schema[] | undefined {
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ ...schema, type }));
  return schema.anyOf ?? schema.oneOf;
}

export function valuesOf(schema: Schema): unknown[] | undefined {
  if ('const' in schema) return [schema.const];
  if (schema.enum) return schema.enum;
  if (schema.type === 'null') return [null];
  if (schema.type === 'boolean') return [true, false];
  const members = membersOf(schema)?.map(valuesOf);
  return members?.every((values) => values !== undefined) ? members.flat() : undefined;
}

/** What a choice is called: its title, in either of the protocol's two forms, or else itself. */
export function titleOf(schema: Schema, value: unknown): string {
  const named: unknown = Array.isArray(schema.enumNames)
    ? schema.enumNames[schema.enum?.indexOf(value) ?? -1]
    : undefined;
  return textOf(named ?? membersOf(schema)?.find((member) => member.const === value)?.title ?? value);
}

export function isFile({ properties = {} }: Schema): boolean {
  return ['name', 'mimeType', 'text', 'base64'].every((key) => Object.hasOwn(properties, key));
}

/** The property that tells an object from the other members of its union. */
export function tagOf(schema: Schema): [string, unknown] | undefined {
  const found = Object.entries(schema.properties ?? {}).find(
    ([, each]) => isObject(each) && valuesOf(each)?.length === 1,
  );
  return found && [found[0], valuesOf(found[1])![0]];
}

export function typeText(schema: Schema): string {
  if (!isObject(schema)) return 'any';
  if (isFile(schema)) return 'file';
  if (schema.$ref) return schema.$ref.split('/').at(-1)!.replace('#', 'object');
  const members = membersOf(schema);
  if (members) return [...new Set(members.map(typeText))].join(' | ');
  if (schema.prefixItems) return 'tuple';
  if (schema.type === 'array') return `${typeText(schema.items ?? {}).replace(/.* \| .*/, '($&)')}[]`;
  return textOf(schema.format ?? schema.contentEncoding ?? schema.type ?? (valuesOf(schema) ? 'enum' : 'any'));
}

const LIMITS = {
  minimum: '≥ #',
  exclusiveMinimum: '> #',
  maximum: '≤ #',
  exclusiveMaximum: '< #',
  minLength: 'length ≥ #',
  maxLength: 'length ≤ #',
  minItems: 'items ≥ #',
  maxItems: 'items ≤ #',
  pattern: '/#/',
};

/** The type and its limits, such as `integer · ≥ 1`. */
export function hintText(schema: Schema): string {
  const limits = Object.entries(LIMITS).filter(([keyword]) => isObject(schema) && keyword in schema);
  const texts = limits.map(([keyword, text]) => text.replace('#', () => textOf(schema[keyword])));
  return [typeText(schema), ...texts].join(' · ');
}
