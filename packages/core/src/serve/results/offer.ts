// What the option `results`, and a tool with `task`, add to what is listed. The work itself is loaded on first use.
import type { Tool } from '@modelcontextprotocol/server';
import { ProjectError } from '../../api/errors/problem.js';
import { isRecord, type JsonSchema } from '../../api/json.js';
import type { ResultsOptions } from '../../api/options/options.js';
import { lazy } from '../../call/awaitable.js';
import type { Era, Registry, ToolOperation } from '../../call/registry.js';
import { mapSubschemas } from '../../schema/subschemas.js';
import { pathIntoRows } from './schema-paths.js';

export const GET_RESULT: Tool = {
  name: 'get_result',
  title: 'Get more of a result',
  description: 'Gives the next part of a long result, or waits for a call that is still running.',
  inputSchema: {
    type: 'object',
    properties: { id: { type: 'string', description: 'The id that the last answer gave.' } },
    required: ['id'],
    additionalProperties: false,
  },
  annotations: { readOnlyHint: true, idempotentHint: true, openWorldHint: false },
};

/** The key in `_meta` of an answer that has more to come. */
export const NEXT_KEY = 'class2mcp/next';

/** An object that has lost some of its properties may break these. */
const DEMANDS = [
  'required',
  'minProperties',
  'dependentRequired',
  'uniqueItems',
  'contains',
  'not',
  'if',
  'then',
  'else',
];

export const hasTasks = ({ tools }: Registry): boolean => [...tools.values()].some((tool) => tool.task);

/** Throws a `ProjectError` if it is needed, and a tool of the user's has its name. */
export function needsGetResult(registry: Registry, results: ResultsOptions | undefined): boolean {
  const isNeeded = results?.maxChars !== undefined || hasTasks(registry);
  if (!isNeeded || !registry.tools.has(GET_RESULT.name)) return isNeeded;
  throw new ProjectError({
    code: 'reserved-tool-name',
    subject: GET_RESULT.name,
    message: 'With "results.maxChars" or a tool that has "task", the server has a tool of this name itself.',
    fix: 'Give yours another name.',
  });
}

/** An output schema that every part of a result, and every choice of its fields, still satisfies. */
function relaxed(given: JsonSchema, isCut: boolean, isPicked: boolean): JsonSchema {
  const schema = mapSubschemas(given, (child) => (isRecord(child) ? relaxed(child, isCut, isPicked) : child));
  if (isCut && !schema.prefixItems) delete schema.minItems;
  if (!isPicked) return schema;
  for (const keyword of DEMANDS) delete schema[keyword];
  const { oneOf, ...rest } = schema;
  return oneOf ? { anyOf: oneOf, ...rest } : rest;
}

function withResultOptions(tool: ToolOperation, { maxChars, fields }: ResultsOptions): ToolOperation {
  const choice = lazy(() => {
    if (!fields) return undefined;
    const { inputSchema, outputSchema } = tool.definition('modern');
    const schema = outputSchema ?? tool.resultSchema?.();
    if (!schema || Object.hasOwn(inputSchema.properties ?? {}, 'fields')) return undefined;
    const isUntyped = Object.keys(schema).length === 0;
    const path = pathIntoRows(schema);
    if (!path && !isUntyped) return undefined;
    // An interceptor may wrap a route's response, so a path from its type could mislead.
    return { schema, example: path && (outputSchema || !tool.isRoute) ? path.join('.') : 'owner.name' };
  });
  const define = (era: Era): Tool => {
    const definition = { ...tool.definition(era) };
    const { inputSchema, outputSchema } = definition;
    const example = choice()?.example;
    if (outputSchema) definition.outputSchema = relaxed(outputSchema, maxChars !== undefined, example !== undefined);
    if (example === undefined) return definition;
    const description = `Keeps only these dotted paths of the result, such as "${example}". Leave it out to get everything.`;
    const argument = { type: 'array', items: { type: 'string' }, description };
    return {
      ...definition,
      inputSchema: { ...inputSchema, properties: { ...inputSchema.properties, fields: argument } },
    };
  };
  const definitions: Partial<Record<Era, Tool>> = {};

  const acceptWithFields: ToolOperation['accept'] = async ({ fields: paths, ...args }, caller) => {
    const { planFields } = await import('./fields.js');
    const finish = planFields(tool, choice()!.schema, paths ?? []);
    return { ...(await tool.accept(args, caller)), finish };
  };
  return {
    ...tool,
    definition: (era) => (definitions[era] ??= define(era)),
    accept: (args, caller) =>
      Object.hasOwn(args, 'fields') && choice() ? acceptWithFields(args, caller) : tool.accept(args, caller),
  };
}

/** The registry with its tools as the option `results` makes them. */
export function applyResultOptions(registry: Registry, results: ResultsOptions = {}): Registry {
  if (!results.fields && results.maxChars === undefined) return registry;
  const tools = Array.from(registry.tools, ([name, tool]) => [name, withResultOptions(tool, results)] as const);
  return { ...registry, tools: new Map(tools) };
}
