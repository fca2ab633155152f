/** A help desk that uses all of the protocol. `history` tells, and forgets, what its methods have done. */
export const DESK = {
  'src/desk.ts': `import { setTimeout as sleep } from 'node:timers/promises';
import { McpArg, McpComplete, McpContext, McpPrompt, McpResource, McpTool, ToolError } from '@class2mcp/core';

const NAME = { type: 'object', properties: { name: { type: 'string', minLength: 2 } }, required: ['name'] };
export const hooks = { changed(_uri: string): void {} };
let done: string[] = [];

export class Desk {
  @McpTool() history(): string { const text = done.join(); done = []; return text; }
  @McpTool() add(a: number, b: number): { sum: number } { return { sum: a + b }; }
  @McpTool() async echo(value: string, ms = 0): Promise<string> { console.error('echo began: ' + value); await sleep(ms); return value; }
  @McpTool() route(@McpArg({ schema: { 'x-mcp-header': 'Region' } }) region: string): string { return region; }
  @McpTool() tenant(context: McpContext): string { return context.headers?.get('x-tenant') ?? 'none'; }
  @McpTool({ scopes: ['admin'] }) purge(): string { return 'purged'; }
  @McpTool() touch(uri: string): void { hooks.changed(uri); }

  @McpTool() async count(context: McpContext, to: number): Promise<void> {
    const { progress, log } = context;
    for (let n = 1; n <= to; n++) { await progress(n, to); await log(n === to ? 'error' : 'debug', n); await sleep(30); }
  }
  @McpTool() wait(signal: AbortSignal): Promise<void> {
    done.push('waiting');
    return new Promise(() => signal.addEventListener('abort', () => done.push('aborted')));
  }
  @McpTool() async greet(context: McpContext): Promise<string> {
    context.signal.addEventListener('abort', () => done.push('round ended'));
    try {
      const { action, content } = await context.elicit('Your name?', NAME);
      return action === 'accept' ? 'Hello ' + content!.name : action;
    } catch { return 'swallowed'; } finally { done.push('finally'); }
  }
  @McpTool() async survey(context: McpContext): Promise<string> {
    done.push('round');
    const [{ roots }, { model }] = await Promise.all([context.roots(), context.sample({ messages: [], maxTokens: 5 })]);
    const { content } = await context.elicit('Your name?', NAME, { key: 'who' });
    return [roots[0].uri, model, content!.name].join();
  }
  @McpTool({ confirm: 'Close ticket {id} as {reason}?' }) close(id: number, reason = 'solved'): void { done.push('closed ' + id); }
  @McpTool({ confirm: 'Hand over?' }) async handOver(context: McpContext): Promise<void> {
    done.push('to ' + (await context.elicit('To whom?', NAME, { key: 'confirm' })).content!.name);
  }

  /** One ticket. */
  @McpResource({ uri: 'desk://{queue}/tickets/{id}' }) ticket(id: number, queue: 'billing' | 'bugs') {
    if (id === 404) throw new ToolError('No such ticket');
    if (id === 500) throw new Error('password=swordfish');
    return { queue, next: id + 1 };
  }
  @McpResource({ uri: 'desk://rules', mimeType: 'text/markdown' }) rules(): string { return '# Rules'; }
  @McpResource({ uri: 'desk://logo', mimeType: 'image/png' }) logo(): Uint8Array { return new Uint8Array([1, 2, 3]); }
  @McpResource({ uri: 'desk://salaries', scopes: ['admin'] }) salaries(): string { return 'secret'; }
  @McpResource({ uri: 'desk://me' }) async me(context: McpContext): Promise<string> { return String((await context.elicit('Your name?', NAME)).content!.name); }

  /**
   * Drafts a reply.
   * @param tone How it should sound.
   */
  @McpPrompt({ name: 'reply' }) reply(topic: string, tone: 'warm' | 'formal' = 'warm', words = 50): string { return [tone, topic, words + 1].join(); }
  @McpComplete({ prompt: 'reply', argument: 'topic' }) topics(typed: string): string[] {
    return Array.from({ length: 150 }, (_, n) => 'topic ' + n).filter((topic) => topic.startsWith(typed));
  }
}`,
};

export const CAPABILITIES = { elicitation: { form: {} }, sampling: {}, roots: {} };

/** A client that answers every question. Set `reply` to change what the person says. */
export function person() {
  const state = { asked: [], reply: undefined, capabilities: CAPABILITIES };
  state.handlers = {
    'elicitation/create'({ params }) {
      state.asked.push(params.message);
      const content = 'confirm' in params.requestedSchema.properties ? { confirm: true } : { name: 'Ann' };
      return state.reply ?? { action: 'accept', content };
    },
    'sampling/createMessage': () => ({ model: 'small', role: 'assistant', content: { type: 'text', text: 'Hi' } }),
    'roots/list': () => ({ roots: [{ uri: 'file:///home' }] }),
  };
  return state;
}

export const rejection = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`Expected a rejection, but got ${JSON.stringify(value)}`)),
    (error) => error,
  );
