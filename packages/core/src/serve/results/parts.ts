// Sends the first part of a long result, and keeps the others for `get_result`.
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { CallContext } from '../../api/context.js';
import type { Awaitable } from '../../api/json.js';
import type { Store } from '../../api/store.js';
import type { ToolOperation } from '../../call/registry.js';
import { relayOf } from '../dispatch/context.js';
import type { Exchange } from '../dispatch/exchange.js';
import { Refusal } from '../dispatch/failures.js';
import { newId, recordName } from '../kept/ids.js';
import type { Keeping } from '../kept/keeping.js';
import { createMemoryRecords } from '../kept/memory-records.js';
import type { FixedRecords } from '../kept/records.js';
import { Busy, LimitExceeded } from '../limits/limits.js';
import { cutResult, fits, type Frame, type Part, resultOf } from './cut.js';
import { TooLarge } from './cut-json.js';
import { unfinished, unknownId } from './unfinished.js';

const PARTS_MS = 600_000;
/** Parts are kept in pages, so that a fetch reads little, and many small parts cost few writes. */
const PAGE_CHARS = 65_536;
/** The result's random id, a page, and a part of that page. */
const PART_ID = /^([\da-f]{32})-(\d{1,6})-(\d{1,6})$/;

interface Page {
  tool: string;
  frame: Frame;
  parts: Part[];
  /** How many parts come before this page, and how many there are in all. */
  offset: number;
  total: number;
}

export interface Parts {
  /** The result itself if it fits, or else its first part. To give an `id` again replaces what was kept under it. */
  cut(result: CallToolResult, tool: ToolOperation, exchange: Exchange, id?: string): Awaitable<CallToolResult>;
  /** Throws `Refusal` unless this caller has such a part. */
  fetch(id: string, context: CallContext): Promise<CallToolResult>;
}

function paginate(tool: string, frame: Frame, parts: Part[], pageChars: number): Page[] {
  const pages: Page[] = [];
  let size = Infinity;
  for (const [offset, part] of parts.entries()) {
    if (size >= pageChars) {
      pages.push({ tool, frame, parts: [], offset, total: parts.length });
      size = 0;
    }
    pages.at(-1)!.parts.push(part);
    size += JSON.stringify(part).length;
  }
  return pages;
}

function answerWith(id: string, page: Page, pageNumber: number, at: number, more?: CallToolResult): CallToolResult {
  const part = page.parts[at]!;
  const result = { ...more, ...resultOf(page.frame, part) };
  const number = page.offset + at + 1;
  if (number === page.total) return result;
  const next = at + 1 < page.parts.length ? `${id}-${pageNumber}-${at + 1}` : `${id}-${pageNumber + 1}-0`;
  return unfinished(result, next, `This is part ${number} of ${page.total}, with ${part.left} left.`, 'for the next');
}

function adviceFor(tool: ToolOperation): string {
  const takesFields = Object.hasOwn(tool.definition('modern').inputSchema.properties ?? {}, 'fields');
  return takesFields
    ? 'Name only what you need in the argument "fields".'
    : 'Ask for less. This tool takes no "fields" to choose by.';
}

const keepsText = (store: Store | undefined): store is Store & Required<Pick<Store, 'get' | 'set'>> =>
  store?.get !== undefined && store.set !== undefined;

export async function createParts({ options, budget, allowedTool }: Keeping): Promise<Parts> {
  const { store, stateKey = '', results: { maxChars = Infinity } = {}, routes } = options;
  const memory = createMemoryRecords(budget);
  const records: FixedRecords = keepsText(store)
    ? (await import('../kept/store-records.js')).createStoreRecords(store, stateKey, budget, memory)
    : memory;

  async function keep(
    result: CallToolResult,
    tool: ToolOperation,
    exchange: Exchange,
    id: string,
  ): Promise<CallToolResult> {
    try {
      const { frame, parts } = cutResult(result, tool.definition(exchange.era).outputSchema ?? {}, maxChars);
      const pages = paginate(tool.name, frame, parts, Math.max(PAGE_CHARS, maxChars));
      const fields = Object.fromEntries(pages.map((page, at) => [at, JSON.stringify(page)]));
      const terms = { caller: exchange.caller, ttlMs: PARTS_MS, isIdle: true };
      if (parts.length > 1) await records.create(recordName(id, exchange, routes?.forwardHeaders), fields, terms);
      return answerWith(id, pages[0]!, 0, 0, result);
    } catch (error) {
      const ran = 'The method ran, but';
      if (error instanceof Busy)
        throw new LimitExceeded('maxHeldBytes', `${ran} there is no room to keep its result. ${adviceFor(tool)}`);
      if (!(error instanceof TooLarge)) throw error;
      const message = `${ran} its result cannot be cut into parts of ${maxChars} characters. ${error.message} is too large by itself. ${adviceFor(tool)}`;
      throw new Refusal('result-too-long', message, `One piece of the result is longer than results.maxChars.`);
    }
  }

  return {
    cut: (result, tool, exchange, id) =>
      fits(result, maxChars) ? result : keep(result, tool, exchange, id ?? newId()),
    async fetch(given, context) {
      const [, id, pageNumber, at] = PART_ID.exec(given) ?? [];
      if (!id) throw unknownId();
      const [text] = await records.read(recordName(id, relayOf(context).exchange, routes?.forwardHeaders), [
        pageNumber!,
      ]);
      const page = text === undefined ? undefined : (JSON.parse(text) as Page);
      if (!page?.parts[Number(at)] || !(await allowedTool(page.tool, context))) throw unknownId();
      return answerWith(id, page, Number(pageNumber), Number(at));
    },
  };
}
