import type { JsonSchema, ParameterFacts, ParameterInfo } from '@class2mcp/core';
import {
  type InternalRouteInput,
  readClassRules,
  type RoutedMethodInfo,
  styleOfCode,
} from '@class2mcp/core/internal/describe';
import { storageOf } from '../class-transformer/storage.js';

/** The part of the request that a parameter of a route receives. */
export function inputOf({ method, index }: ParameterInfo): InternalRouteInput | undefined {
  return index === undefined
    ? undefined
    : (method as RoutedMethodInfo | undefined)?.inputs?.find((input) => input.index === index);
}

/** A pipe may turn the text into anything, so its keywords hold only where the declared type agrees. */
function fitting(said: JsonSchema, declared: JsonSchema): JsonSchema | undefined {
  const members = (declared['anyOf'] as JsonSchema[] | undefined) ?? [declared];
  const admits = (type: string): boolean =>
    members.some((member) => [type, undefined].includes(member['type'] as string));
  const { type, format, default: fallback } = said;
  const values = said['enum'] as unknown[] | undefined;
  const keywords = Object.entries({
    type: admits('number') ? type : undefined,
    format: admits('string') ? format : undefined,
    enum: values?.every((value) => admits(typeof value)) ? values : undefined,
    default: admits(typeof fallback) ? fallback : undefined,
  }).filter(([, value]) => value !== undefined);
  return keywords.length > 0 ? Object.fromEntries(keywords) : undefined;
}

/** A transform that splits a text makes the object from it, so the text is what is sent. */
function parseProperty(info: ParameterInfo): ParameterFacts | undefined {
  const { owner, name, direction } = info;
  const storage = direction === 'input' && owner && storageOf(owner);
  const code = storage && readClassRules(storage, owner, direction).property(name).transformSource;
  if (!code || styleOfCode(code)?.as !== 'joined') return undefined;
  // Not earlier: an entity's schema is that of its whole graph, and is made when it is read.
  const { schema } = info;
  const members = (schema['anyOf'] as JsonSchema[] | undefined) ?? [schema];
  const isObject = members.some((member) => member['type'] === 'object' || '$ref' in member);
  return isObject ? { wire: { type: 'string' } } : undefined;
}

/** What a framework says of a parameter of one of its routes. */
export function parseRouteParameter(info: ParameterInfo): ParameterFacts | undefined {
  if (info.kind === 'property') return parseProperty(info);
  const input = inputOf(info);
  if (!input) return undefined;
  const { key, required, keywords } = input;
  // Documentation may be the one to say that a file is required.
  if (input.in === 'file') return { name: input.anyKey ? undefined : key };
  return {
    name: input.in === 'header' ? key?.toLowerCase() : key,
    required,
    schema: keywords && fitting(keywords, info.schema),
  };
}
