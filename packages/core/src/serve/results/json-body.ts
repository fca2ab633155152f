// A result's structured content, together with the text block that repeats it.
import { randomUUID } from 'node:crypto';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';

export interface JsonBody {
  value: unknown;
  /** Whether the result also has it as text. */
  hasCopy: boolean;
  /** The result's other blocks. */
  others: ContentBlock[];
  /** Turns `value`, or anything made from it, into JSON. */
  write(this: void, value: unknown): string;
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
/** A number of this many characters may lose digits in `JSON.parse`. */
const LONG_NUMBER = 16;

function isCopyOf(json: string, block: ContentBlock): boolean {
  if (block.type !== 'text') return false;
  try {
    return block.text === json || JSON.stringify(JSON.parse(block.text)) === json;
  } catch {
    return false;
  }
}

/** A route's text may hold a 64-bit id. Each long number is carried as a marked string, and written back as it was. */
function keepingDigits(text: string): Pick<JsonBody, 'value' | 'write'> {
  const mark = randomUUID();
  const marked = text.replaceAll(STRING_OR_NUMBER, (token) =>
    token.length < LONG_NUMBER || token.startsWith('"') ? token : `"${mark}${token}"`,
  );
  const marks = new RegExp(`"${mark}([^"]+)"`, 'g');
  return { value: JSON.parse(marked), write: (value) => JSON.stringify(value).replaceAll(marks, '$1') };
}

export function jsonBodyOf({ content = [], structuredContent }: Partial<CallToolResult>): JsonBody | undefined {
  if (structuredContent === undefined) return undefined;
  const json = JSON.stringify(structuredContent);
  const copy = content.find((block) => isCopyOf(json, block));
  const body = { hasCopy: copy !== undefined, others: content.filter((block) => block !== copy) };
  if (copy?.type === 'text' && copy.text !== json) return { ...body, ...keepingDigits(copy.text) };
  // Parsed, since middleware may have put in a value that has `toJSON`.
  return { ...body, value: JSON.parse(json), write: (value) => JSON.stringify(value) };
}

/** The members of a result that holds this JSON. */
export function withJson(json: string, hasCopy: boolean, others: ContentBlock[]): CallToolResult {
  return { content: hasCopy ? [{ type: 'text', text: json }, ...others] : others, structuredContent: JSON.parse(json) };
}
