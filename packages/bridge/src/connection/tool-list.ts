import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Tool } from '@modelcontextprotocol/client';
import { isProjectError, isRecord } from '@class2mcp/core/internal';
import { type CompiledSchema, compileSchema } from '../schema/compile.js';
import { asJson, deepFreeze } from '../schema/json-value.js';
import { typesOf } from '../schema/keyword-values.js';
import type { Link } from './link.js';
import { findMirrored, HEADER_KEYWORD, type MirroredArgument } from './mirrored-arguments.js';

const MAX_PAGES = 1000;
const MAX_TOOLS = 10_000;
const SLICE_MS = 10;

export interface UsableTool {
  tool: Tool;
  input: CompiledSchema;
  mirrored: MirroredArgument[];
}

export interface ToolList {
  /** As the server sent them, frozen. */
  raw: Tool[];
  usable: Map<string, UsableTool>;
  setAside: { name: string; reason: string }[];
  /** How long the server says that it stays good. */
  ttlMs: number;
}

export const NO_TOOLS: ToolList = { raw: deepFreeze([]), usable: new Map(), setAside: [], ttlMs: Infinity };

/** A cursor is opaque: it may be empty, and a server that keeps its own place may give the same one each time. */
async function readPages(link: Link): Promise<{ sent: unknown[]; ttlMs: number }> {
  const tools = new Map<unknown, unknown>();
  const cursors = new Set<string>();
  let ttlMs = Infinity;
  for (let cursor: unknown, pages = 1; ; pages++) {
    const page = await link.toolPage(cursor);
    const listed = page.tools ?? [];
    if (!Array.isArray(listed)) throw new Error('Its answer to tools/list holds no list of tools.');
    if (typeof page.ttlMs === 'number') ttlMs = Math.min(ttlMs, page.ttlMs);
    const before = tools.size;
    for (const tool of listed) {
      const key: unknown = isRecord(tool) && typeof tool.name === 'string' ? tool.name : tool;
      if (!tools.has(key)) tools.set(key, tool);
    }
    if (tools.size > MAX_TOOLS) throw new Error(`It lists over ${MAX_TOOLS} tools.`);
    cursor = page.nextCursor ?? undefined;
    const isSpent = tools.size === before && (cursors.has(JSON.stringify(cursor)) || pages === MAX_PAGES);
    if (cursor === undefined || isSpent) return { sent: [...tools.values()], ttlMs };
    if (pages === MAX_PAGES) throw new Error(`Its list of tools has over ${MAX_PAGES} pages.`);
    cursors.add(JSON.stringify(cursor));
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
    const mirrored = JSON.stringify(tool.inputSchema)?.includes(HEADER_KEYWORD) ? findMirrored(tool.inputSchema) : [];
    return typeof mirrored === 'string' ? mirrored : { tool: tool as Tool, input, mirrored };
  } catch (error) {
    if (isProjectError(error)) return error.problems[0]!.message;
    throw error;
  }
}

export async function readToolList(link: Link): Promise<ToolList> {
  const { sent, ttlMs } = await readPages(link);
  // In memory, these are the application's own objects, which are not ours to freeze.
  const raw = deepFreeze(link.wire === 'in-memory' ? JSON.parse(JSON.stringify(sent)) : sent) as Tool[];
  const list: ToolList = { raw, usable: new Map(), setAside: [], ttlMs };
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
