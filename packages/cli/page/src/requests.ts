// Talks to the dev server.
import { childOf, parse, textOf } from './json.js';
import type { PageMessage, PageRequest, ShownEntry } from './model.js';

const CUT_OFF = "The connection ended before the answer. The project's process, or class2mcp dev itself, has stopped.";

export function requestOf({ kind, name, uri }: ShownEntry, args: unknown): Omit<PageRequest, 'headers'> {
  if (kind === 'tool') return { method: 'tools/call', params: { name, arguments: args } };
  const texts = Object.fromEntries(Object.entries(args ?? {}).map(([key, value]) => [key, textOf(value)]));
  if (kind === 'prompt') return { method: 'prompts/get', params: { name, arguments: texts } };
  return { method: 'resources/read', params: { uri }, variables: texts };
}

/** Rejects with a plain message. */
export async function post(path: string, body: unknown, signal?: AbortSignal): Promise<Response> {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body), signal };
  const response = await fetch(path, init).catch(() => Promise.reject(new Error(CUT_OFF)));
  if (response.ok) return response;
  const text = await response.text();
  throw new Error(textOf(['error', 'message'].reduce(childOf, parse(text).value) ?? text));
}

/** Resolves to the response, and gives each notification before it to `notify`. */
export async function send(
  request: PageRequest,
  signal?: AbortSignal,
  notify?: (message: PageMessage) => void,
): Promise<PageMessage> {
  const response = await post('/api/request', request, signal).catch((error: Error) => error);
  if (response instanceof Error) return { error: { message: response.message } };
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  const next = (): Promise<string | undefined> =>
    reader.read().then(
      ({ value }) => value,
      () => undefined,
    );
  let pending = '';
  for (let chunk = await next(); chunk !== undefined; chunk = await next()) {
    const lines = (pending + chunk).split('\n');
    pending = lines.pop()!;
    for (const message of lines.map((line) => JSON.parse(line) as PageMessage)) {
      if (!message.method) return message;
      notify?.(message);
    }
  }
  return { error: { message: CUT_OFF } };
}
