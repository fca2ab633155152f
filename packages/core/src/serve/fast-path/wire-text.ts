import type { JSONRPCMessage, JSONRPCResultResponse, Tool } from '@modelcontextprotocol/server';
import { knownJson } from '../../call/results/known-json.js';
import { wellFormedJson } from '../../call/results/well-formed.js';

const texts = new WeakMap<object, string | undefined>();

/** Marks a list that is sent again and again and never changes, so that it is turned into JSON only once. */
export function reusable(tools: Tool[]): Tool[] {
  texts.set(tools, undefined);
  return tools;
}

function spliced({ id, result }: JSONRPCResultResponse, key: string, text: string): string {
  const others = JSON.stringify({ ...result, [key]: undefined }).slice(1);
  return `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":{"${key}":${text}${others === '}' ? '' : ','}${others}}`;
}

/** `JSON.stringify`, but a reusable list of tools, or structured content whose JSON is known, is spliced in as text. */
function jsonOf(message: JSONRPCMessage): string {
  if (!('result' in message)) return JSON.stringify(message);
  const { tools, structuredContent } = message.result as { tools: Tool[]; structuredContent?: unknown };
  const json = knownJson(structuredContent);
  if (json !== undefined) return spliced(message, 'structuredContent', json);
  if (!texts.has(tools)) return JSON.stringify(message);
  const list = texts.get(tools) ?? JSON.stringify(tools);
  texts.set(tools, list);
  return spliced(message, 'tools', list);
}

/** A message as it is sent. */
export const wireText = (message: JSONRPCMessage): string => wellFormedJson(jsonOf(message));
