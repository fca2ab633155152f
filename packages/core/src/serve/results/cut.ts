// Cuts a long result into parts. Nothing here keeps them: see parts.ts.
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';
import type { JsonSchema } from '../../api/json.js';
import { knownJson } from '../../call/results/known-json.js';
import { type CutJson, cutJson } from './cut-json.js';
import { cutBlocks, lengthOf } from './cut-text.js';
import { jsonBodyOf, withJson } from './json-body.js';

/** Left free in each part for the note that gives the next id. */
const NOTE_CHARS = 240;

/** What all the parts of a result share. */
export interface Frame {
  /** The structured content, on either side of a part's slice. */
  json?: { before: string; after: string; hasCopy: boolean };
  isError?: boolean;
}

export interface Part {
  slice: string;
  blocks: ContentBlock[];
  /** How much comes after it, such as `160 items of rows`. */
  left: string;
}

export function fits({ content = [], structuredContent }: Partial<CallToolResult>, maxChars: number): boolean {
  if (lengthOf(content) > maxChars) return false;
  return (knownJson(structuredContent) ?? JSON.stringify(structuredContent) ?? '').length <= maxChars;
}

/** Throws `TooLarge`. */
export function cutResult(
  result: CallToolResult,
  schema: JsonSchema,
  maxChars: number,
): { frame: Frame; parts: Part[] } {
  const room = Math.max(maxChars - NOTE_CHARS, Math.ceil(maxChars / 2));
  const body = jsonBodyOf(result);
  const blocks = body?.others ?? result.content;
  // A copy of the JSON and other text share the room of one part, and the other text gets half of it at most.
  const textRoom = body?.hasCopy ? Math.ceil(room / 2) : room;
  const taken = body?.hasCopy ? Math.min(lengthOf(blocks), textRoom) : 0;
  const whole = body?.write(body.value) ?? '';
  const { before, after, slices, blank }: CutJson =
    body && whole.length > maxChars - taken
      ? cutJson(body, schema, room - taken, maxChars - taken)
      : { before: whole, after: '', slices: [], blank: '' };
  const groups = cutBlocks(blocks, textRoom);

  let textLeft = lengthOf(blocks);
  const parts = Array.from({ length: Math.max(slices.length, groups.length) }, (_, at): Part => {
    textLeft -= lengthOf(groups[at] ?? []);
    const left = slices[at]?.left ?? `${textLeft} characters`;
    return { slice: slices[at]?.text ?? blank, blocks: groups[at] ?? [], left };
  });
  return { frame: { json: body && { before, after, hasCopy: body.hasCopy }, isError: result.isError }, parts };
}

export function resultOf({ json, isError }: Frame, { slice, blocks }: Part): CallToolResult {
  const result = json ? withJson(json.before + slice + json.after, json.hasCopy, blocks) : { content: blocks };
  return isError ? { ...result, isError } : result;
}
