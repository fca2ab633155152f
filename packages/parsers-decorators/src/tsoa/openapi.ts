import type { Doc, Source } from '@class2mcp/core';
import { tsoaDecorator } from '@class2mcp/core/internal/describe';
import type { ApiSchema } from '../openapi/to-json-schema.js';
import type { ApiLibrary } from '../openapi/operation.js';

const NUMBERS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];
const FLAGS: Record<string, ApiSchema> = {
  isInt: { type: 'integer' },
  isLong: { type: 'integer' },
  isDate: { format: 'date' },
  isDateTime: { format: 'date-time' },
  uniqueItems: { uniqueItems: true },
};

const has = (source: Source, name: string): boolean => tsoaDecorator(source, name) !== undefined;

function parseExample(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** A message for the validator may follow each value. */
function keywordsOfTag({ name, text }: Doc['tags'][number]): ApiSchema | undefined {
  const [value = ''] = text.trim().split(/\s/);
  if (Object.hasOwn(FLAGS, name)) return FLAGS[name];
  if (!value) return undefined;
  if (NUMBERS.includes(name)) return { [name]: Number(value) };
  if (name === 'pattern') return { pattern: value };
  return name === 'example' ? { example: parseExample(text.trim()) } : undefined;
}

function schemaOf(source: Source, tags: Doc['tags']): ApiSchema | undefined {
  const said = [
    ...tags.map(keywordsOfTag),
    has(source, 'Example') && { example: tsoaDecorator(source, 'Example')!.args[0] },
    has(source, 'Deprecated') && { deprecated: true },
    has(source, 'Hidden') && { hidden: true },
  ].filter(Boolean);
  return said.length > 0 ? (Object.assign({}, ...said) as ApiSchema) : undefined;
}

export const tsoa: ApiLibrary = {
  operationOf(method) {
    if (!has(method.class, 'Route')) return undefined;
    return {
      summary: method.doc?.tags.find(({ name }) => name === 'summary')?.text,
      description: method.doc?.text,
      deprecated: has(method, 'Deprecated') || has(method.class, 'Deprecated'),
      hidden: has(method, 'Hidden') || has(method.class, 'Hidden'),
      parameters: [],
      mediaTypes: tsoaDecorator(method, 'Consumes')?.args.filter((type) => typeof type === 'string'),
    };
  },
  // The tags that are not tsoa's own are the jsdoc parser's to read.
  propertyOf: (property) => schemaOf(property, property.doc?.tags.filter(({ name }) => /^is[A-Z]/.test(name)) ?? []),
  /** The method's comment holds them, each with the parameter's name first: `@minimum limit 1`. */
  parameterOf(parameter, method) {
    if (!has(method.class, 'Route')) return undefined;
    const tags = (method.doc?.tags ?? [])
      .filter(({ text }) => text.split(/\s/)[0] === parameter.name)
      .map(({ name, text }) => ({ name, text: text.slice(parameter.name.length) }));
    return schemaOf(parameter, tags);
  },
};
