import type { JSONRPCMessage, Tool } from '@modelcontextprotocol/server';

const texts = new WeakMap<object, string | undefined>();

/** Marks a list that is sent again and again and never changes, so that it is turned into JSON only once. */
export function reusable(tools: Tool[]): Tool[] {
  texts.set(tools, undefined);
  return tools;
}

/** `JSON.stringify`, but a reusable list of tools is spliced in as text. */
export function wireText(message: JSONRPCMessage): string {
  if (!('result' in message) || !texts.has(message.result['tools'] as object)) return JSON.stringify(message);
  const { tools, ...others } = message.result as { tools: Tool[] };
  const list = texts.get(tools) ?? JSON.stringify(tools);
  texts.set(tools, list);
  const rest = JSON.stringify(others).slice(1);
  return `{"jsonrpc":"2.0","id":${JSON.stringify(message.id)},"result":{"tools":${list}${rest === '}' ? '' : ','}${rest}}`;
}
