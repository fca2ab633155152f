import { textOf } from './dom.js';
import type { PageMessage, PageRequest, ShownEntry } from './model.js';

/** `Name: value` lines. */
export function headersOf(text: string): [string, string][] {
  const lines = text.split('\n').filter((line) => line.trim());
  return lines.map((line) => [line.split(':', 1)[0]!.trim(), line.split(':').slice(1).join(':').trim()]);
}

export function requestOf({ kind, name, uri }: ShownEntry, args: unknown, headers: [string, string][]): PageRequest {
  if (kind === 'tool') return { method: 'tools/call', params: { name, arguments: args }, headers };
  const texts = Object.fromEntries(Object.entries(args ?? {}).map(([key, value]) => [key, textOf(value)]));
  if (kind === 'prompt') return { method: 'prompts/get', params: { name, arguments: texts }, headers };
  return { method: 'resources/read', params: { uri }, variables: texts, headers };
}

/** Resolves to the response, and gives each notification before it to `notify`. */
export async function send(
  request: PageRequest,
  signal: AbortSignal,
  notify: (message: PageMessage) => void,
): Promise<PageMessage> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch('/api/request', { method: 'POST', headers, body: JSON.stringify(request), signal });
  if (!response.ok) return { error: { message: await response.text() } };
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let pending = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (pending + chunk.value).split('\n');
    pending = lines.pop()!;
    for (const message of lines.map((line) => JSON.parse(line) as PageMessage)) {
      if (!message.method) return message;
      notify(message);
    }
  }
  return { error: { message: 'The server stopped before it answered.' } };
}
