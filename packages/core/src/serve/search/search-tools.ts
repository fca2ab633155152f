import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import type { CallContext } from '../../api/context.js';
import { InvalidArguments, type Registry, type ToolOperation } from '../../call/registry.js';
import type { Awaitable } from '../../api/json.js';
import type { Rank } from './tool-index.js';

const MAX_RESULTS = 10;
const MAX_QUERY_LENGTH = 1000;

export const SEARCH_TOOLS: Tool = {
  name: 'search_tools',
  title: 'Search tools',
  description: `Finds this server's tools. Returns the best ${MAX_RESULTS} at most, each with its input schema. Run one with call_tool.`,
  inputSchema: {
    type: 'object',
    properties: {
      query: {
        type: 'string',
        description: "A few words for what you want to do, or a tool's name.",
        maxLength: MAX_QUERY_LENGTH,
      },
    },
    required: ['query'],
    additionalProperties: false,
  },
  annotations: { readOnlyHint: true, openWorldHint: false },
};

export interface SearchOptions {
  /** Whether `tools/list` would show this tool to this caller: its scopes, and `visible`. */
  shows(this: void, tool: ToolOperation, context: CallContext): Awaitable<boolean>;
  /** Drops a key that is no argument, where it would be refused. */
  ignoresUnknown?: boolean;
}

function queryOf({ query, ...others }: Record<string, unknown>): string {
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw new InvalidArguments(`${unknown}: is not an argument. The only one is query.`);
  if (typeof query === 'string' && query.trim() && query.length <= MAX_QUERY_LENGTH) return query;
  throw new InvalidArguments(`query: must be a string of 1 to ${MAX_QUERY_LENGTH} characters.`);
}

function resultOf(tools: Tool[]): CallToolResult {
  const structuredContent = tools.length > 0 ? { tools } : { tools, hint: 'No tool matches. Try other words.' };
  return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent };
}

/** `search_tools` over one registry. The index is made by the first search, so a start pays nothing for it. */
export function createSearchTool(registry: Registry, { shows, ignoresUnknown }: SearchOptions): ToolOperation {
  const tools = [...registry.tools.values()];
  let indexed: Promise<Rank> | undefined;
  const index = async (): Promise<Rank> => {
    const { indexTools } = await import('./tool-index.js');
    return indexTools(tools.map((tool) => tool.definition('modern')));
  };
  return {
    kind: 'tool',
    name: SEARCH_TOOLS.name,
    talks: false,
    definition: () => SEARCH_TOOLS,
    accept(args) {
      const query = queryOf(ignoresUnknown ? { query: args['query'] } : args);
      return {
        arguments: { query },
        async run(context, era) {
          const rank = await (indexed ??= index());
          const found: Tool[] = [];
          for (const position of rank(query)) {
            const tool = tools[position]!;
            if (await shows(tool, context)) found.push(tool.definition(era));
            if (found.length === MAX_RESULTS) break;
          }
          return resultOf(found);
        },
      };
    },
  };
}
