import { type CallToolResult, isSpecType, SERVER_INFO_META_KEY, type Tool } from '@modelcontextprotocol/client';
import {
  type Era,
  InvalidArguments,
  isProjectError,
  isRecord,
  ToolError,
  type ToolOperation,
} from '@class2mcp/core/internal';
import { acceptArguments } from '../agent/execute.js';
import { descriptionOf } from '../agent/views.js';
import { CallFailure, callTool } from '../connection/call.js';
import { LONGEST_CALL_MS, type Service } from '../connection/service.js';
import type { UsableTool } from '../connection/tool-list.js';
import { looseSchema } from '../functions/loose-schema.js';
import type { Progress } from '../models/types.js';
import { compileSchema } from '../schema/compile.js';

function outputOf({ outputSchema }: Tool, era: Era): Pick<Tool, 'outputSchema'> {
  if (!isRecord(outputSchema) || (era === 'legacy' && outputSchema.type !== 'object')) return {};
  try {
    return { outputSchema: compileSchema(outputSchema).root };
  } catch (error) {
    if (isProjectError(error)) return {};
    throw error;
  }
}

/** Clients refuse a whole list for one odd tool, so each part is passed on only if it is as the protocol says. */
function definitionOf(name: string, usable: UsableTool, era: Era): Tool {
  const { title, annotations, icons, inputSchema } = usable.tool;
  const { properties = {}, required = [] } = inputSchema ?? {};
  const isPlain =
    inputSchema?.type === 'object' &&
    Array.isArray(required) &&
    isRecord(properties) &&
    Object.values(properties).every(isRecord);
  let definition = { name, inputSchema: isPlain ? inputSchema : looseSchema(usable.input) } as Tool;
  const parts = { title, description: descriptionOf(usable) || undefined, annotations, icons };
  for (const [key, value] of Object.entries({ ...parts, ...outputOf(usable.tool, era) })) {
    const larger = { ...definition, [key]: value };
    if (value !== undefined && isSpecType.Tool(larger)) definition = larger;
  }
  return definition;
}

function resultFor(era: Era, { _meta, ...result }: CallToolResult): CallToolResult {
  const { [SERVER_INFO_META_KEY]: _upstream, ...meta } = _meta ?? {};
  const { content, structuredContent } = result;
  // Before 2026-07-28, structured content is always an object.
  const wraps = era === 'legacy' && structuredContent !== undefined && !isRecord(structuredContent);
  return {
    ...result,
    content: Array.isArray(content) ? content : [],
    ...(wraps && { structuredContent: { result: structuredContent } }),
    ...(Object.keys(meta).length > 0 && { _meta: meta }),
  };
}

/** One tool of another server, as a tool of ours. `limitMs` is the config's own limit for a call, if it sets one. */
export function operationOf(name: string, service: Service, usable: UsableTool, limitMs?: number): ToolOperation {
  const definitions: Partial<Record<Era, Tool>> = {};
  return {
    kind: 'tool',
    name,
    talks: true,
    timeoutMs: limitMs ?? LONGEST_CALL_MS,
    definition: (era) => (definitions[era] ??= definitionOf(name, usable, era)),
    accept(given) {
      let args: Record<string, unknown>;
      try {
        args = acceptArguments(usable, given);
      } catch (error) {
        throw error instanceof CallFailure ? new InvalidArguments(error.message) : error;
      }
      return {
        arguments: args,
        async run(context, era) {
          const onProgress = ({ progress, total, message }: Progress): unknown =>
            context.progress(progress, total, message);
          const settings = { signal: context.signal, onProgress, timeoutMs: limitMs };
          const result = await callTool(service, usable, args, settings).catch((error: CallFailure) => {
            throw new ToolError(error.message);
          });
          return resultFor(era, result);
        },
      };
    },
  };
}
