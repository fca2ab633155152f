// Turns a schema that a framework validates with, and that refers to others by name, into one that stands alone.
import type { JsonSchema } from '@class2mcp/core';
import { isRecord } from '@class2mcp/core/internal';

type Api = Record<string, unknown>;

const ONE = ['items', 'additionalProperties', 'not'];
const LISTS = ['allOf', 'anyOf', 'oneOf'];
/** OpenAPI's own, and what names a schema for the document's sake. */
const DROPPED = /^(?:x-.*|\$ref|\$schema|\$id|definitions|title|nullable|example|discriminator|xml|externalDocs)$/;

function convert(api: unknown, named: Api, open: string[]): unknown {
  if (!isRecord(api)) return api;
  const known = { ...named, ...(api['definitions'] as Api | undefined) };
  const inner = (each: unknown): unknown => convert(each, known, open);
  const schema: Api = {};
  if (typeof api['$ref'] === 'string') {
    const name = api['$ref'].slice(api['$ref'].lastIndexOf('/') + 1);
    // Where a model holds itself, the application is left to check it.
    if (!open.includes(name)) Object.assign(schema, convert(known[name], known, [...open, name]));
  }
  for (const [keyword, value] of Object.entries(api)) {
    if (DROPPED.test(keyword) || value === undefined) continue;
    if (keyword === 'properties') {
      schema[keyword] = Object.fromEntries(Object.entries(value as Api).map(([key, each]) => [key, inner(each)]));
    } else if (LISTS.includes(keyword)) schema[keyword] = (value as unknown[]).map(inner);
    else schema[keyword] = ONE.includes(keyword) ? inner(value) : value;
  }
  if (api['nullable'] === true && typeof schema['type'] === 'string') schema['type'] = [schema['type'], 'null'];
  return schema;
}

export const standalone = (api: object): JsonSchema => convert(api, {}, []) as JsonSchema;
