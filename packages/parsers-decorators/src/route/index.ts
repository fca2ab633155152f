import type { JsonSchema, MethodFacts, MethodInfo, Parser } from '@class2mcp/core';
import type { Framework } from '@class2mcp/core/internal';
import { frameworkOf, type RoutePlugin } from '@class2mcp/core/internal/describe';
import type { FrameworkReader } from './framework.js';
import { nest } from '../nest/routes.js';
import { routingControllers } from '../routing-controllers/routes.js';
import { tsoa } from '../tsoa/routes.js';

const READERS: Record<Framework, FrameworkReader> = { nest, 'routing-controllers': routingControllers, tsoa };

const READS = { readOnlyHint: true };
/** What HTTP promises of each verb. It promises nothing of a POST or a PATCH. */
const HINTS: Record<string, MethodFacts['annotations']> = {
  GET: READS,
  HEAD: READS,
  OPTIONS: READS,
  SEARCH: READS,
  QUERY: READS,
  PUT: { readOnlyHint: false, idempotentHint: true },
  DELETE: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
};

function readerOf(method: MethodInfo): FrameworkReader | undefined {
  const framework = frameworkOf(method.class, method.owner);
  return framework && READERS[framework];
}

function wordsOf(name: string): string {
  const spaced = name.replaceAll(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s\b)[a-z])|[_$]+/g, ' ').trim();
  return spaced.replaceAll(/\b[A-Z](?![A-Z])/g, (letter) => letter.toLowerCase());
}

/** Many routes share a method name, so it says whose method this is: `Users: find one (GET /users/:id).` */
function describe({ owner, name }: MethodInfo, verb: string, path: string): string {
  const subject = wordsOf(owner.name.replace(/Controller$/, ''));
  const text = `${subject && `${subject}: `}${wordsOf(name)} (${verb} ${path}).`;
  return text[0]!.toUpperCase() + text.slice(1);
}

/** A pipe may turn the text into anything, so its keywords hold only where the declared type agrees. */
function fitting(said: JsonSchema | undefined, declared: JsonSchema): JsonSchema | undefined {
  const members = (declared['anyOf'] as JsonSchema[] | undefined) ?? [declared];
  const admits = (type: string): boolean =>
    members.some((member) => [type, undefined].includes(member['type'] as string));
  const { type, format, default: fallback } = said ?? {};
  const keywords = Object.entries({
    type: admits('number') ? type : undefined,
    format: admits('string') ? format : undefined,
    default: admits(typeof fallback) ? fallback : undefined,
  }).filter(([, value]) => value !== undefined);
  return keywords.length > 0 ? Object.fromEntries(keywords) : undefined;
}

/** Reads the route decorators of Nest, routing-controllers and tsoa. */
const route: Parser & RoutePlugin = {
  routes: {
    frameworks: Object.keys(READERS) as Framework[],
    read: (method, framework) => READERS[framework].read(method),
  },
  parseDescription(method) {
    const [address] = readerOf(method)?.read(method)?.addresses ?? [];
    if (!address) return undefined;
    const annotations = HINTS[address.verb] ?? { readOnlyHint: false };
    return { description: describe(method, address.verb, address.path), annotations };
  },
  parseParameter(info) {
    const { method, index, name, decorators } = info;
    if (!method || index === undefined) return undefined;
    const [reader, parameter] = [readerOf(method), { name, index, decorators }];
    const binding = reader?.read(method)?.bindingOf(parameter);
    if (!binding || binding.in === 'server' || binding.in === 'file') return undefined;
    const { required, schema } = reader!.factsOf?.(method, parameter) ?? {};
    return { name: binding.key, required, schema: fitting(schema, info.schema) };
  },
};

export default route;
