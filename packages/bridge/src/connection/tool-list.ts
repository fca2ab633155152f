import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Tool } from '@modelcontextprotocol/client';
import { isProjectError, isRecord } from '@class2mcp/core/internal';
import { type CompiledSchema, compileSchema } from '../schema/compile.js';
import { asJson, deepFreeze } from '../schema/json-value.js';
import { typesOf } from '../schema/subschemas.js';
import type { Link } from './link.js';

const MAX_PAGES = 1000;
const MAX_TOOLS = 10_000;
const SLICE_MS = 10;

export interface UsableTool {
  tool: Tool;
  input: CompiledSchema;
  /** For a tool with `x-mcp-header` arguments: the definition from which the SDK writes those headers. */
  mirrored?: Tool;
}

export interface ToolList {
  /** As the server sent them, frozen. */
  raw: Tool[];
  usable: Map<string, UsableTool>;
  setAside: { name: string; reason: string }[];
}

export const NO_TOOLS: ToolList = { raw: deepFreeze([]), usable: new Map(), setAside: [] };

async function readPages(link: Link): Promise<unknown[]> {
  const tools = new Map<unknown, unknown>();
  const cursors = new Set<unknown>();
  for (let cursor: unknown; ;) {
    const page = await link.toolPage(cursor);
    if (!Array.isArray(page.tools)) throw new Error('Its answer to tools/list holds no list of tools.');
    const before = tools.size;
    for (const tool of page.tools) {
      const key: unknown = isRecord(tool) && typeof tool.name === 'string' ? tool.name : tool;
      if (!tools.has(key)) tools.set(key, tool);
    }
    if (tools.size > MAX_TOOLS) throw new Error(`It lists over ${MAX_TOOLS} tools.`);
    cursor = page.nextCursor;
    const repeats = cursors.has(cursor) || (page.tools.length > 0 && tools.size === before);
    if (cursor === undefined || repeats) return [...tools.values()];
    if (cursors.add(cursor).size >= MAX_PAGES) throw new Error(`Its list of tools has over ${MAX_PAGES} pages.`);
  }
}

/** The tool ready to call, or the reason why it is not. */
function examine(tool: unknown): UsableTool | string {
  if (!isRecord(tool) || typeof tool.name !== 'string' || tool.name === '') return 'It has no name.';
  if (isRecord(tool.execution) && tool.execution.taskSupport === 'required') return 'It runs only as a task.';
  try {
    const input = compileSchema(tool.inputSchema ?? {});
    if (input.root.type && !typesOf(input.root).includes('object')) return 'Its input is not an object.';
    if (asJson({ ...tool, inputSchema: null }).issue) return 'Its definition is nested too deeply.';
    const mirrors = JSON.stringify(input.root).includes('"x-mcp-header"');
    const mirrored = mirrors ? ({ name: tool.name, inputSchema: tool.inputSchema } as Tool) : undefined;
    return { tool: tool as Tool, input, mirrored };
  } catch (error) {
    if (isProjectError(error)) return error.problems[0]!.message;
    throw error;
  }
}

export async function readToolList(link: Link): Promise<ToolList> {
  const sent = await readPages(link);
  // In memory, these are the application's own objects, which are not ours to freeze.
  const raw = deepFreeze(link.wire === 'in-memory' ? JSON.parse(JSON.stringify(sent)) : sent) as Tool[];
  const list: ToolList = { raw, usable: new Map(), setAside: [] };
  let sliceEnd = performance.now() + SLICE_MS;
  for (const tool of raw) {
    const found = examine(tool);
    if (typeof found !== 'string') list.usable.set(tool.name, found);
    else list.setAside.push({ name: typeof tool?.name === 'string' ? tool.name : '', reason: found });
    if (performance.now() < sliceEnd) continue;
    // A long list must not hold up the calls to other servers.
    await nextTurn();
    sliceEnd = performance.now() + SLICE_MS;
  }
  return list;
}

export function sameTools(a: ToolList, b: ToolList): boolean {
  const textOf = ({ usable }: ToolList): string => JSON.stringify([...usable.values()].map(({ tool }) => tool));
  return textOf(a) === textOf(b);
}
