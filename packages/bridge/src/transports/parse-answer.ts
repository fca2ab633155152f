import { isRecord, replaceRounded } from '@class2mcp/core/internal';

type Message = { result?: { content?: unknown; structuredContent?: unknown } } | null;

const longNumbersIn = (text: string): string[] => text.match(/\d{16,}/g) ?? [];

/**
 * `JSON.parse` for a server's message or batch. Parsing rounds a large whole number in `structuredContent`, so a result
 * whose text lacks the digits gains a text block with them.
 */
export function parseAnswer(text: string): unknown {
  const parsed = JSON.parse(text) as Message | Message[];
  const quoted = replaceRounded(text, (digits) => `"${digits}"`);
  if (quoted === text) return parsed;
  const twins = [JSON.parse(quoted) as Message | Message[]].flat();
  for (const [at, message] of [parsed].flat().entries()) {
    const result = message?.result;
    const exact = JSON.stringify(twins[at]?.result?.structuredContent);
    if (!result || exact === JSON.stringify(result.structuredContent)) continue;
    const blocks: unknown[] = Array.isArray(result.content) ? result.content : [];
    const said = new Set(blocks.filter(isRecord).flatMap((block) => longNumbersIn(String(block.text))));
    if (longNumbersIn(exact).every((digits) => said.has(digits))) continue;
    result.content = [...blocks, { type: 'text', text: exact }];
  }
  return parsed;
}
