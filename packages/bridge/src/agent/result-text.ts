import type { CallToolResult } from '@modelcontextprotocol/client';
import { isRecord } from '@class2mcp/core/internal';

function label(...parts: unknown[]): string {
  return `[${parts.filter((part) => typeof part === 'string').join(' ')}]`;
}

function blockText(block: unknown): string {
  if (!isRecord(block)) return String(block);
  if (typeof block.text === 'string') return block.text;
  const { resource } = block;
  if (!isRecord(resource)) return label(block.type, block.name, block.uri, block.mimeType);
  return typeof resource.text === 'string' ? resource.text : label(block.type, resource.uri, resource.mimeType);
}

/** A result as a function's output. Bytes are named and left out: as base64 they would only cost tokens. */
export function resultText({ content, structuredContent }: CallToolResult): string {
  const blocks: unknown[] = Array.isArray(content) ? content : [];
  const texts = blocks.map(blockText);
  const hasText = blocks.some((block) => isRecord(block) && block.type === 'text' && block.text);
  if (structuredContent !== undefined && !hasText) texts.push(JSON.stringify(structuredContent));
  return texts.filter(Boolean).join('\n');
}
