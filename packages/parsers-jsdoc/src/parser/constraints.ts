import type { Doc, ParameterInfo } from '@class2mcp/core';
import type { JsonSchema } from '@class2mcp/core/internal';

/** Turns a tag's text into keywords. It gives what the tag takes, in words, if the text is not that. */
type Reader = (text: string, keyword: string, schema: JsonSchema) => JsonSchema | string;

const firstWord = (text: string): string => text.split(/\s/)[0]!;
const unquoted = (text: string): string => /^(['"`])([^]*)\1$/.exec(text)?.[2] ?? text;

function numeric(takes: string, fits: (value: number) => boolean): Reader {
  return (text, keyword) => {
    const word = firstWord(text).replaceAll(/(?<=\d)_(?=\d)/g, '');
    const isNumber = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(word) && Number.isFinite(Number(word));
    return isNumber && fits(Number(word)) ? { [keyword]: Number(word) } : takes;
  };
}

const bound = numeric('a number', () => true);
const count = numeric('a whole number, 0 or more', (value) => Number.isInteger(value) && value >= 0);
const flag: Reader = (text, keyword) => (firstWord(text) === 'false' ? {} : { [keyword]: true });
const integer: Reader = () => ({ type: 'integer' });
const word: Reader = (text, keyword) => (text ? { [keyword]: unquoted(firstWord(text)) } : 'a name');

const pattern: Reader = (text) => {
  const line = unquoted(text.split('\n')[0]!);
  const [, literal, flags] = /^\/(.+)\/([dgimsuy]*)$/.exec(line) ?? [];
  if (flags && /[ims]/.test(flags)) return 'a regular expression without flags, which JSON Schema lacks';
  try {
    return line && new RegExp(literal ?? line) ? { pattern: literal ?? line } : 'a regular expression';
  } catch {
    return 'a valid regular expression';
  }
};

/** The JSON types that a schema admits. None if it admits any. */
function typesOf(schema: JsonSchema): unknown[] {
  const members = (schema.anyOf ?? schema.oneOf ?? []) as JsonSchema[];
  return [schema.type ?? [], members.map(typesOf)].flat(2);
}

function admits(schema: JsonSchema, value: unknown): boolean {
  const types = typesOf(schema).map((type) => (type === 'integer' ? 'number' : type));
  const type = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  const listed = !Array.isArray(schema.enum) || schema.enum.includes(value);
  return listed && (types.length === 0 || types.includes(type));
}

/** JSON, or else plain text. None if the type admits neither: `@default now()` and code examples are only prose. */
function valueOf(text: string, schema: JsonSchema): unknown {
  const bare = /^```\w*\n([^]*?)\n?```$/.exec(text)?.[1] ?? /^`([^`]*)`$/.exec(text)?.[1] ?? text;
  const readings: unknown[] = bare && !bare.includes('\n') ? [unquoted(bare)] : [];
  try {
    readings.unshift(JSON.parse(bare));
  } catch {
    // Not JSON, so plain text is the only reading.
  }
  return readings.find((value) => admits(schema, value));
}

const sample: Reader = (text, keyword, schema) => {
  const value = valueOf(text, schema);
  return value === undefined ? {} : { [keyword]: keyword === 'examples' ? [value] : value };
};

const READERS: Record<string, Reader> = {
  minimum: bound,
  maximum: bound,
  exclusiveMinimum: bound,
  exclusiveMaximum: bound,
  multipleOf: numeric('a number above 0', (value) => value > 0),
  minLength: count,
  maxLength: count,
  minItems: count,
  maxItems: count,
  minProperties: count,
  maxProperties: count,
  uniqueItems: flag,
  deprecated: (_, keyword) => ({ [keyword]: true }),
  integer,
  pattern,
  format: word,
  contentMediaType: word,
  title: (text) => (text ? { title: text } : 'some text'),
  default: sample,
  examples: sample,
};

const ALIASES = { int: 'integer', isInt: 'integer', isLong: 'integer', defaultValue: 'default', example: 'examples' };
const KEYWORDS = new Map(
  [...Object.keys(READERS).map((name) => [name, name] as const), ...Object.entries(ALIASES)].map(([tag, keyword]) => [
    tag.toLowerCase(),
    keyword,
  ]),
);

const OF_ITEMS = /^(m(in|ax)(imum|Length)|exclusive.*|multipleOf|type|pattern|format)$/;
const RANGES = ['imum', 'Length', 'Items', 'Properties'].map((end) => [`min${end}`, `max${end}`] as const);

export function isConstraintTag(name: string): boolean {
  return KEYWORDS.has(name.toLowerCase()) && name !== 'deprecated' && name !== 'title';
}

/** On a list, a rule for numbers or strings can only mean its items. */
function moveToItems(keywords: JsonSchema): JsonSchema {
  const entries = Object.entries(keywords);
  const items = entries.filter(([keyword]) => OF_ITEMS.test(keyword));
  if (items.length === 0) return keywords;
  return { ...Object.fromEntries(entries.filter((entry) => !items.includes(entry))), items: Object.fromEntries(items) };
}

/** The JSON Schema keywords that these tags state. Throws for a value that a tag cannot take. */
export function constraintsOf(tags: Doc['tags'], parameter: ParameterInfo): JsonSchema {
  // A schema is costly to make, so it is not asked for in vain.
  if (!tags.some((tag) => KEYWORDS.has(tag.name.toLowerCase()))) return {};
  const { name, schema } = parameter;
  const keywords: JsonSchema = {};
  for (const tag of tags) {
    const keyword = KEYWORDS.get(tag.name.toLowerCase());
    if (!keyword) continue;
    const read = READERS[keyword]!(tag.text, keyword, schema);
    if (typeof read === 'string') {
      throw new Error(`@${tag.name} on "${name}" takes ${read}, but has ${tag.text ? `"${tag.text}"` : 'no value'}.`);
    }
    if (read.examples) read.examples = [keywords.examples ?? [], read.examples].flat();
    Object.assign(keywords, read);
  }
  for (const [least, most] of RANGES) {
    if (Number(keywords[least]) > Number(keywords[most])) {
      throw new Error(`@${least} on "${name}" is above its @${most}, so no value could pass.`);
    }
  }
  const types = typesOf(schema).filter((type) => type !== 'null');
  return types.length === 1 && types[0] === 'array' ? moveToItems(keywords) : keywords;
}
