import type { Tool } from '@modelcontextprotocol/server';
import { InvalidArguments } from '../../call/registry.js';
import type { Era, PromptOperation, Registry, ResourceOperation, ToolOperation } from '../../call/registry.js';
import { CALL_TOOL, innerCall } from '../search/call-tool.js';
import { createSearchTool, SEARCH_TOOLS, type SearchOptions } from '../search/search-tools.js';
import { reusable } from '../fast-path/wire-text.js';

/** The tool that a request stands for. */
export interface ToolTarget {
  name: string;
  arguments: Record<string, unknown>;
  tool: ToolOperation | undefined;
  /** It was named inside `call_tool`. */
  inner?: true;
  /** It is one of the server's own, which no rule hides. */
  open?: true;
}

/** A registry as it is served, with all that can be worked out once. */
export interface ServedRegistry {
  registry: Registry;
  tools: readonly ToolOperation[];
  prompts: readonly PromptOperation[];
  resources: readonly ResourceOperation[];
  /** `get_result`, if it is in use. It is listed to every caller, after the others. */
  followUps: Tool[];
  /** What a caller who may see everything is listed. */
  allTools(era: Era): Tool[];
  /** Every caller gets `allTools`, unless `visible` says otherwise. */
  unscoped: boolean;
  offersTool(name: string): boolean;
  findTool(name: string, args?: Record<string, unknown>): ToolTarget;
  /** The input schema of a tool that has arguments mirrored in `Mcp-Param-*` headers. */
  mirroredSchema(name: string): Tool['inputSchema'] | undefined;
}

/** Stands in for `call_tool` when its own arguments are wrong, so that they are refused as any tool's are. */
const refusing = (error: InvalidArguments): ToolOperation => ({
  kind: 'tool',
  name: CALL_TOOL.name,
  talks: false,
  definition: () => CALL_TOOL,
  accept: () => Promise.reject(error),
});

export function serveRegistry(
  registry: Registry,
  search: SearchOptions | undefined,
  getResult?: ToolOperation,
): ServedRegistry {
  const followUps = getResult ? [getResult.definition('modern')] : [];
  const tools = [...registry.tools.values()];
  const searchTool = search && createSearchTool(registry, search);
  const lists: Partial<Record<Era, Tool[]>> = {};
  const mirrors = new Map<ToolOperation, boolean>();

  const named = (name: string): Pick<ToolTarget, 'tool' | 'open'> =>
    name === getResult?.name ? { tool: getResult, open: true } : { tool: registry.tools.get(name) };

  function findTool(name: string, args: Record<string, unknown> = {}): ToolTarget {
    if (searchTool && name === SEARCH_TOOLS.name) return { name, arguments: args, tool: searchTool, open: true };
    if (!searchTool || name !== CALL_TOOL.name) return { name, arguments: args, ...named(name) };
    try {
      const call = innerCall(args, search.ignoresUnknown);
      return { ...call, ...named(call.name), inner: true };
    } catch (error) {
      if (!(error instanceof InvalidArguments)) throw error;
      return { name, arguments: args, tool: refusing(error), open: true };
    }
  }

  return {
    registry,
    tools,
    followUps,
    prompts: [...registry.prompts.values()],
    resources: [...registry.resources.values()],
    allTools: (era) =>
      (lists[era] ??= reusable([
        ...(searchTool ? [SEARCH_TOOLS, CALL_TOOL] : tools.map((tool) => tool.definition(era))),
        ...followUps,
      ])),
    unscoped: tools.every((tool) => !tool.scopes?.length),
    offersTool: (name) =>
      named(name).tool !== undefined ||
      (searchTool !== undefined && (name === SEARCH_TOOLS.name || name === CALL_TOOL.name)),
    findTool,
    mirroredSchema(name) {
      const tool = registry.tools.get(name);
      if (!tool || mirrors.get(tool) === false) return undefined;
      const { inputSchema } = tool.definition('modern');
      if (!mirrors.has(tool)) mirrors.set(tool, JSON.stringify(inputSchema).includes('"x-mcp-header"'));
      return mirrors.get(tool) ? inputSchema : undefined;
    },
  };
}
