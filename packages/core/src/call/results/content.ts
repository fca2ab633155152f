import type { CallToolResult, ContentBlock, PromptMessage } from '@modelcontextprotocol/server';
import { isRecord } from '../../api/json.js';
import type { ProtocolType, Shape, TypeTable } from '../../catalog/shape.js';
import { type UnionMember, membersOf } from '../../schema/type-graph.js';
import { toBase64 } from '../../schema/wire-forms.js';

export const textResult = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

export const BINARY = 'application/octet-stream';

export function bytesResult(bytes: Uint8Array, tool: string, mimeType = BINARY): CallToolResult {
  const data = toBase64(bytes);
  const [type] = mimeType.toLowerCase().split('/');
  if (type === 'image' || type === 'audio') return { content: [{ type, mimeType, data }] };
  const uri = `tool://${encodeURIComponent(tool)}/result`;
  return { content: [{ type: 'resource', resource: { uri, mimeType, blob: data } }] };
}

const hasText = (value: Record<string, unknown>, ...keys: string[]): boolean =>
  keys.every((key) => typeof value[key] === 'string');

const isContents = (value: unknown): boolean =>
  isRecord(value) && (hasText(value, 'uri', 'text') || hasText(value, 'uri', 'blob'));

export function isBlock(value: unknown): value is ContentBlock {
  if (!isRecord(value)) return false;
  if (value.type === 'text') return hasText(value, 'text');
  if (value.type === 'image' || value.type === 'audio') return hasText(value, 'data', 'mimeType');
  if (value.type === 'resource_link') return hasText(value, 'uri', 'name');
  return value.type === 'resource' && isContents(value.resource);
}

export const isMessage = (value: unknown): value is PromptMessage =>
  isRecord(value) && (value.role === 'user' || value.role === 'assistant') && isBlock(value.content);

export const isListOf = <T>(value: unknown, is: (item: unknown) => item is T): value is T[] =>
  Array.isArray(value) && value.every(is);

export const isToolResult = (value: unknown): value is CallToolResult =>
  isRecord(value) && (value.content === undefined ? 'structuredContent' in value : isListOf(value.content, isBlock));

export const isResourceResult = (value: unknown): boolean =>
  isRecord(value) && Array.isArray(value.contents) && value.contents.every(isContents);

/** Whether a return type says that the method gives this type of the protocol's, alone or in an array. */
export function declares(shape: Shape, types: TypeTable, type: ProtocolType): { one: boolean; list: boolean } {
  const is = (member: UnionMember): boolean => member.kind === 'protocol' && member.type === type;
  const members = membersOf(shape, types);
  const isList = (member: UnionMember): boolean => {
    const items = member.kind === 'array' ? [member.items] : member.kind === 'tuple' ? member.items : [];
    return items.length > 0 && items.every((item) => membersOf(item, types).every(is));
  };
  return { one: members.some(is), list: members.some(isList) };
}
