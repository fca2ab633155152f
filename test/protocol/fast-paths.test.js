import { createInterface } from 'node:readline';
import { expect } from 'chai';
import { until } from '../support/lifetime.js';
import { command, project } from '../support/project.js';
import { request } from './wire.js';

const STORE = `import { McpTool } from '@class2mcp/core';
export class Store {
  private notes: string[] = [];
  @McpTool() note(text: string): { notes: string[] } { this.notes.push(text); return { notes: this.notes }; }
  @McpTool() repeat(text: string, times: number): { text: string } { return { text: text.repeat(times) }; }
  @McpTool() wait(signal: AbortSignal): Promise<void> {
    console.error('waiting');
    return new Promise(() => signal.addEventListener('abort', () => console.error('aborted')));
  }
  @McpTool({ timeoutMs: 400 }) async block(): Promise<void> {
    for (const end = Date.now() + 500; Date.now() < end; );
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
}`;

const REDACTING = `export default { middleware: [async (_, next) => {
  const result = await next();
  result.structuredContent.text = result.content[0].text = 'redacted';
  return result;
}] };`;

const call = (id, name, args = {}) => request('tools/call', { name: `store_${name}`, arguments: args }, { id });

/** The first call settles the connection's era. Those after it take the short way. */
async function settled(store, ...options) {
  const server = store.start(command, 'serve', 'src', ...options);
  const replies = new Map();
  createInterface({ input: server.child.stdout }).on('line', (line) => replies.set(JSON.parse(line).id, line));
  const send = (...messages) => server.child.stdin.write(messages.map((each) => `${JSON.stringify(each)}\n`).join(''));
  async function ask(...messages) {
    send(...messages);
    const { id } = messages.at(-1);
    await until(() => replies.has(id), `the reply to ${id}`);
    return JSON.parse(replies.get(id));
  }
  await ask(call('first', 'repeat', { text: 'x', times: 1 }));
  return { server, replies, send, ask };
}

describe('calls on a stdio connection whose era is settled', () => {
  let store, server, replies, send, ask;
  before(async () => {
    store = project({
      'src/store.ts': STORE,
      'small.json': JSON.stringify({ limits: { maxResultBytes: 100_000 } }),
      'redacting.js': REDACTING,
    });
    ({ server, replies, send, ask } = await settled(store, '--config', 'small.json'));
  });

  it('run in the order that they were sent, among other requests', async () => {
    const note = (text) => call(text, 'note', { text });
    const list = (id) => request('tools/list', {}, { id });
    const { result } = await ask(note('a'), list(1), list(2), note('b'), list(3), note('c'), note('d'));
    expect(result.structuredContent.notes).to.deep.equal(['a', 'b', 'c', 'd']);
  });

  it('are still checked by the SDK', async () => {
    const bare = { jsonrpc: '2.0', id: 'bare', method: 'tools/call', params: { name: 'store_note' } };
    expect((await ask(bare)).error.message).to.include('_meta envelope');
    expect((await ask(call('list', 'note', []))).error.code).to.equal(-32602);
  });

  it('can be cancelled, and then get no reply', async () => {
    send(call('wait', 'wait'));
    await until(() => server.stderr.includes('waiting'), 'the call to start');
    send({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 'wait' } });
    await until(() => server.stderr.includes('aborted'), 'the signal to abort');
    await ask(call('after', 'repeat', { text: 'x', times: 1 }));
    expect(replies.has('wait')).to.equal(false);
  });

  it('count the time before their first wait toward timeoutMs', async () => {
    expect((await ask(call('block', 'block'))).result.content[0].text).to.include('timed out');
  });

  it('send a long result whole, as structured content and as text', async () => {
    const { result } = await ask(call('long', 'repeat', { text: 'é"\\\n', times: 3000 }));
    expect(result.structuredContent).to.deep.equal({ text: 'é"\\\n'.repeat(3000) });
    expect(JSON.parse(result.content[0].text)).to.deep.equal(result.structuredContent);
    expect(result.resultType).to.equal('complete');
  });

  it('hold a long result to maxResultBytes, escapes included', async () => {
    const quotes = async (times) => (await ask(call(times, 'repeat', { text: '"', times }))).result;
    expect(await quotes(16_600)).not.to.have.property('isError');
    expect((await quotes(16_700)).content[0].text).to.include('too large');
  });

  it('send what a middleware has made of a long result', async () => {
    const redacting = await settled(store, '--config', 'redacting.js');
    await redacting.ask(call('secret', 'repeat', { text: 'swordfish', times: 5000 }));
    expect(redacting.replies.get('secret')).to.include('redacted').and.not.to.include('swordfish');
  });
});
