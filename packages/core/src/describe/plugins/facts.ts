import { didYouMean } from '../../api/errors/nearest.js';
import { isRecord } from '../../api/json.js';
import { iconsSchema } from '../../api/options/schema.js';
import type { InternalParameterInfo } from './own-records.js';

type Expected = 'string' | 'boolean' | 'object' | 'array' | 'schema';

const METHOD_FACTS: Record<string, Expected> = {
  name: 'string',
  title: 'string',
  description: 'string',
  annotations: 'object',
  scopes: 'array',
  confirm: 'string',
  handles: 'array',
  meta: 'object',
  icons: 'array',
  exposed: 'boolean',
};

const ANNOTATIONS: Record<string, Expected> = {
  title: 'string',
  readOnlyHint: 'boolean',
  destructiveHint: 'boolean',
  idempotentHint: 'boolean',
  openWorldHint: 'boolean',
};

const PARAMETER_FACTS: Record<string, Expected> = {
  name: 'string',
  description: 'string',
  required: 'boolean',
  schema: 'object',
  wire: 'schema',
  exposed: 'boolean',
};

/** A parser's answer does not keep to the contract. */
export class WrongFacts extends Error {}

function kindOf(value: unknown): string {
  return Array.isArray(value) ? 'array' : typeof value;
}

function answered(facts: unknown, expected: Record<string, Expected>, prefix = ''): [string, unknown][] {
  if (facts === undefined || facts === null) return [];
  if (facts instanceof Promise) {
    facts.catch(() => {});
    throw new WrongFacts('it returned a promise. Only the factory may be async');
  }
  if (!isRecord(facts)) throw new WrongFacts(`it returned a value of type ${kindOf(facts)}, not an object`);
  return Object.entries(facts).flatMap(([key, value]): [string, unknown][] => {
    if (!Object.hasOwn(expected, key)) {
      throw new WrongFacts(`there is no field "${prefix}${key}". ${didYouMean(key, Object.keys(expected))}`.trim());
    }
    if (value === undefined || value === null) return [];
    if (
      expected[key] === 'schema' ? !isRecord(value) && typeof value !== 'function' : kindOf(value) !== expected[key]
    ) {
      throw new WrongFacts(`"${prefix}${key}" must be of type ${expected[key]}, not ${kindOf(value)}`);
    }
    return typeof value === 'string' && !value.trim() ? [] : [[prefix + key, value]];
  });
}

/** A copy that is JSON through and through, since the catalog is. */
function asJson(what: string, value: unknown): unknown {
  if (typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value;
  const text = JSON.stringify(value, (_, inner: unknown) => {
    const isPlain = !isRecord(inner) || !Object.getPrototypeOf(Object.getPrototypeOf(inner) ?? Object.prototype);
    const isOdd = typeof inner === 'number' ? !Number.isFinite(inner) : /^(fun|sym|big)/.test(typeof inner);
    if (isOdd || !isPlain) throw new WrongFacts(`${what} holds a value that is not JSON`);
    return inner;
  });
  return JSON.parse(text);
}

/** Each answer of a `parseDescription`, by field. An annotation's field is `annotations.readOnlyHint`. */
export function methodAnswers(facts: unknown): [string, unknown][] {
  return answered(facts, METHOD_FACTS).flatMap(([field, value]): [string, unknown][] => {
    if (field === 'annotations') return answered(value, ANNOTATIONS, 'annotations.');
    if (field === 'meta') {
      const given = Object.entries(value as object).filter(([, said]) => said !== undefined);
      return given.map(([key, said]) => [`meta.${key}`, asJson(`"meta.${key}"`, said)]);
    }
    if (field === 'icons' && !iconsSchema.safeParse(value).success) {
      throw new WrongFacts('"icons" must be a list of { src, mimeType, sizes, theme }');
    }
    if (field !== 'icons' && Array.isArray(value) && !value.every((each) => typeof each === 'string' && each)) {
      throw new WrongFacts(`"${field}" must be a list of names`);
    }
    return [[field, value]];
  });
}

/** Each answer of a `parseParameter`, by field. A keyword's field is `schema.minimum`. */
export function parameterAnswers(facts: unknown, asked?: InternalParameterInfo): [string, unknown][] {
  return answered(facts, PARAMETER_FACTS).flatMap(([field, value]): [string, unknown][] => {
    if (field !== 'schema') return [[field, value]];
    return Object.entries(value as object).flatMap(([keyword, said]): [string, unknown][] => {
      // These say where a schema stands, and it will stand inside another.
      if (keyword === '$schema' || keyword === '$id' || asked?.isHandedBack?.(keyword, said)) return [];
      if (said === undefined || (/^(description|title)$/.test(keyword) && !String(said ?? '').trim())) return [];
      return [
        [keyword === 'description' ? keyword : `schema.${keyword}`, asJson(`the schema keyword "${keyword}"`, said)],
      ];
    });
  });
}
