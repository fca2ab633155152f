import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import { InvalidArguments } from '../../call/registry.js';
import { isRecord } from '../../api/json.js';
import { markLostDigits } from '../../schema/lost-digits.js';

// It has no annotations: the defaults are the careful ones, and it stands for every tool.
export const CALL_TOOL: Tool = {
  name: 'call_tool',
  title: 'Call a tool',
  description: 'Runs a tool that search_tools found, and returns its result.',
  inputSchema: {
    type: 'object',
    properties: {
      name: { type: 'string', description: "The tool's name, exactly as search_tools gave it." },
      arguments: { type: 'object', description: "The tool's arguments, as its inputSchema describes them." },
    },
    required: ['name'],
    additionalProperties: false,
  },
};

export interface InnerCall {
  name: string;
  arguments: Record<string, unknown>;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(markLostDigits(text));
  } catch {
    return text;
  }
}

/**
 * The call that a `call_tool` request stands for. `call_tool` is no operation of its own: the request is rewritten
 * before anything is checked, so each check sees the real tool, once. Throws `InvalidArguments`.
 */
export function innerCall(
  { name, arguments: given, ...others }: Record<string, unknown>,
  ignoresUnknown = false,
): InnerCall {
  const args = typeof given === 'string' ? parsed(given) : (given ?? {});
  const faults = Object.keys(ignoresUnknown ? {} : others)
    .slice(0, 10)
    .map((key) => `${key}: is not an argument. The tool's own go inside arguments.`);
  if (typeof name !== 'string') faults.push("name: must be a string, the tool's name.");
  if (!isRecord(args)) faults.push('arguments: must be an object.');
  if (faults.length > 0) throw new InvalidArguments(faults.join('\n'));
  return { name, arguments: args } as InnerCall;
}

/** For a name that is unknown or hidden. It is a result, since the model chose the name and can choose again. */
export function unknownInnerTool(name: string): CallToolResult {
  const text = `There is no tool ${JSON.stringify(name.slice(0, 128))}. Find its name with search_tools.`;
  return { content: [{ type: 'text', text }], isError: true };
}
