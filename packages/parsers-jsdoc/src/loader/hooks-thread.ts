// Node's asynchronous module hooks. They run in a thread of their own, and ask the main one for each file's code.
import type { MessagePort } from 'node:worker_threads';
import {
  aliasesByFile,
  fileOfUrl,
  type LoadContext,
  loadJson,
  moduleOf,
  type ResolveContext,
  type Resolved,
  resolveMissed,
  resolveOwn,
} from './esm-resolve.js';
import { type Aliases, isTypeScript } from './resolve.js';

export interface HookResponse {
  file: string;
  code?: string;
  failure?: string;
  aliases?: Aliases;
}

const waiting = new Map<string, ((reply: HookResponse) => void)[]>();
let port: MessagePort;

export function initialize(data: { port: MessagePort }): void {
  port = data.port;
  port.on('message', (reply: HookResponse) => {
    for (const answer of waiting.get(reply.file) ?? []) answer(reply);
    waiting.delete(reply.file);
  });
}

export async function resolve(
  specifier: string,
  context: ResolveContext,
  next: (specifier: string) => Promise<Resolved>,
): Promise<Resolved> {
  try {
    return resolveOwn(specifier, context) ?? (await next(specifier));
  } catch (error) {
    return resolveMissed(error, specifier, context);
  }
}

export async function load(
  url: string,
  context: LoadContext,
  next: (url: string) => Promise<unknown>,
): Promise<unknown> {
  const file = fileOfUrl(url);
  if (!file || !isTypeScript(file)) return loadJson(file, context) ?? next(url);
  const {
    code,
    failure,
    aliases = {},
  } = await new Promise<HookResponse>((answer) => {
    waiting.set(file, [...(waiting.get(file) ?? []), answer]);
    port.postMessage(file);
  });
  if (code === undefined) throw Object.assign(new Error(failure), { failedFile: file });
  aliasesByFile.set(file, aliases);
  return moduleOf(code);
}
