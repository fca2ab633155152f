// Puts a result into the form that the client's revision of the protocol has. Revisions are dates, and compare as text.
import type { CallToolResult, ContentBlock, GetPromptResult } from '@modelcontextprotocol/server';
import type { McpResult } from './call.js';
import { type Exchange, MODERN_VERSION } from './exchange.js';

const AUDIO_SINCE = '2025-03-26';
const LINKS_SINCE = '2025-06-18';
const STRUCTURED_SINCE = '2025-06-18';
/** The protocol says to assume it of an HTTP request that names none. */
const HTTP_DEFAULT = '2025-03-26';

function readableBlock(block: ContentBlock, version: string): ContentBlock {
  const annotations = block?.annotations && { annotations: block.annotations };
  if (block?.type === 'resource_link' && version < LINKS_SINCE) {
    const { title, name, uri, description } = block;
    return { type: 'text', text: `${title ?? name}: ${uri}${description ? `\n${description}` : ''}`, ...annotations };
  }
  if (block?.type === 'audio' && version < AUDIO_SINCE) {
    const resource = { uri: 'audio://result', mimeType: block.mimeType, blob: block.data };
    return { type: 'resource', resource, ...annotations };
  }
  return block;
}

export function readableBy({ version, headers }: Exchange, result: McpResult): McpResult {
  if (version !== undefined && version >= STRUCTURED_SINCE) return result;
  // Version 1 of the SDK does not tell what it has agreed on over stdio. A text copy does no harm then.
  const known = version ?? (headers ? HTTP_DEFAULT : MODERN_VERSION);
  const { content, structuredContent, messages } = result as Partial<CallToolResult & GetPromptResult>;
  if (Array.isArray(messages)) {
    return { ...result, messages: messages.map((each) => ({ ...each, content: readableBlock(each.content, known) })) };
  }
  if (content?.length) {
    const blocks = content.map((block) => readableBlock(block, known));
    return blocks.every((block, at) => block === content[at]) ? result : { ...result, content: blocks };
  }
  if (structuredContent === undefined) return result;
  return { ...result, content: [{ type: 'text', text: JSON.stringify(structuredContent) }] };
}
