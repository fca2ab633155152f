import { isSpecType, type Tool } from '@modelcontextprotocol/client';
import {
  type Era,
  isProjectError,
  isRecord,
  type JsonSchema,
  mapSubschemas,
  toPortable,
} from '@class2mcp/core/internal';
import { descriptionOf } from '../agent/views.js';
import { HEADER_KEYWORD, invalidHeaderAnnotation } from '../connection/mirrored-arguments.js';
import type { UsableTool } from '../connection/tool-list.js';
import { looseSchema } from '../functions/loose-schema.js';
import { compileSchema } from '../schema/compile.js';

function outputOf({ outputSchema }: Tool, era: Era): JsonSchema | undefined {
  if (!isRecord(outputSchema) || (era === 'legacy' && outputSchema.type !== 'object')) return undefined;
  try {
    return toPortable(compileSchema(outputSchema).root);
  } catch (error) {
    if (isProjectError(error)) return undefined;
    throw error;
  }
}

function withoutHeaders({ [HEADER_KEYWORD]: _header, ...schema }: JsonSchema): JsonSchema {
  return mapSubschemas(schema, (child) => (isRecord(child) ? withoutHeaders(child) : child));
}

function inputOf({ input, mirrored }: UsableTool): JsonSchema {
  const schema = toPortable(looseSchema(input));
  // A marked property that another refers to is now under `$defs` too, for which clients would drop the tool.
  return mirrored.length > 0 && invalidHeaderAnnotation(schema) ? withoutHeaders(schema) : schema;
}

/** Clients refuse a whole list for one odd tool, so each part is passed on only if it is as the protocol says. */
export function definitionOf(name: string, usable: UsableTool, era: Era): Tool {
  const { title, annotations, icons, _meta } = usable.tool;
  const [description, outputSchema] = [descriptionOf(usable) || undefined, outputOf(usable.tool, era)];
  let definition = { name, inputSchema: inputOf(usable) } as Tool;
  for (const [key, value] of Object.entries({ title, description, annotations, icons, outputSchema, _meta })) {
    const larger = { ...definition, [key]: value };
    if (value !== undefined && isSpecType.Tool(larger)) definition = larger;
  }
  return definition;
}
