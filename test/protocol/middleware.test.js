import { expect } from 'chai';
import { connectHttp, ERAS, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { project } from '../support/project.js';
import { DESK, person, rejection } from './desk.js';
import { post } from './wire.js';

const FILES = {
  ...DESK,
  'src/faults.ts': `import { McpTool } from '@class2mcp/core';
export class Gone extends Error {}
const ERRORS: Record<string, unknown> = {
  routingControllers: Object.assign(new Error('Too late'), { httpCode: 409 }),
  upstream: Object.assign(new Error('Key swordfish refused'), { status: 401, statusCode: 401 }),
  protocol: Object.assign(new Error('swordfish'), { code: -32021 }),
  text: 'swordfish',
  nothing: undefined,
  gone: new Gone(),
};
export class Faults {
  @McpTool() raise(kind: string): void { throw ERRORS[kind]; }
  @McpTool({ timeoutMs: 100 }) hang(): Promise<void> { return new Promise(() => {}); }
}`,
  'class2mcp.config.ts': `import { defineConfig, ToolError } from '@class2mcp/core';
import { Gone } from './src/faults.js';
export default defineConfig({
  middleware: [
    async ({ kind, name, arguments: args, context }, next) => {
      console.error('outer', kind, name, JSON.stringify(args));
      context.signal.addEventListener('abort', () => console.error('aborted', JSON.stringify(args)));
      try { return await next(); }
      catch (error) { throw error instanceof Gone ? new ToolError('It has gone') : error; }
      finally { console.error('released', name); }
    },
    async ({ arguments: { value }, context }, next) => {
      if (value === 'cached') return { content: [{ type: 'text', text: 'from the cache' }] };
      if (value === 'report') await context.progress(1);
      if (value === 'ask') await context.roots();
      if (value === 'bigint') return { content: [], structuredContent: { n: 1n } };
      return value === 'forget' ? (undefined as never) : next();
    },
  ],
});`,
};

describe('middleware and errors', () => {
  let server, client, call;
  const logged = (line) =>
    until(
      () => server.stderr.includes(line),
      () => `${line} in ${server.stderr}`,
    );
  before(async () => {
    server = await project(FILES).http();
    ({ client, call } = await connectHttp(server.url, person()));
  });

  it('runs around tools, resources and prompts, with the arguments as repaired', async () => {
    await call('desk_add', { a: '1', b: 2 });
    await client.readResource({ uri: 'desk://bugs/tickets/4' });
    await client.getPrompt({ name: 'reply', arguments: { topic: 'bugs' } });
    for (const line of ['outer tool desk_add {"a":1,"b":2}', 'outer resource desk_ticket', 'outer prompt reply'])
      await logged(line);
  });

  it('can answer in place of the method', async () => {
    expect(text(await call('desk_echo', { value: 'cached' }))).to.equal('from the cache');
  });

  it('can turn an error into one that the model may read', async () => {
    expect(text(await call('faults_raise', { kind: 'gone' }))).to.equal('It has gone');
  });

  it('runs its finally when a question or the time ends the round', async () => {
    await post(server.url, 'tools/call', { name: 'desk_greet' });
    expect(text(await call('faults_hang'))).to.match(/timed out/);
    for (const name of ['desk_greet', 'faults_hang']) await logged(`released ${name}`);
  });

  for (const era of ERAS) {
    it(`can report progress around a tool that takes no context (${era})`, async () => {
      const seen = [];
      const session = await connectHttp(server.url, { era });
      const result = await session.call(
        'desk_echo',
        { value: 'report', ms: 50 },
        { onprogress: (step) => seen.push(step.progress) },
      );
      expect([seen, text(result)]).to.deep.equal([[1], 'report']);
    });
  }

  it('can ask around such a tool', async () => {
    expect(text(await call('desk_echo', { value: 'ask' }))).to.equal('ask');
    const params = { name: 'desk_echo', arguments: { value: 'ask' } };
    expect((await post(server.url, 'tools/call', params, { capabilities: {} })).status).to.equal(400);
  });

  it('hears that the caller of such a tool has gone', async () => {
    const cancel = new AbortController();
    const calling = rejection(call('desk_echo', { value: 'dropped', ms: 9000 }, { signal: cancel.signal }));
    await logged('echo began: dropped');
    cancel.abort();
    await Promise.all([calling, logged('aborted {"value":"dropped"')]);
  });

  it('gets an error, not silence, for a result that is missing or is no JSON', async () => {
    for (const value of ['forget', 'bigint'])
      expect((await call('desk_echo', { value })).isError, value).to.equal(true);
    await logged('middleware[1] returned no result');
  });

  it('shows an error with the 4xx httpCode of routing-controllers', async () => {
    expect(text(await call('faults_raise', { kind: 'routingControllers' }))).to.equal('Too late');
  });

  it('masks anything else, with a reference to one line of the log', async () => {
    for (const kind of ['upstream', 'protocol', 'text', 'nothing']) {
      const result = await call('faults_raise', { kind });
      expect([result.isError, /swordfish/.test(text(result))], kind).to.deep.equal([true, false]);
      const [reference] = /[\da-f]{12}/.exec(text(result));
      await logged(reference);
      const lines = server.stderr.split('\n').filter((line) => line.includes(reference));
      expect(lines.map((line) => line.includes('swordfish'))).to.deep.equal([kind !== 'nothing']);
    }
  });

  it('shows every message with errors: exposed', async () => {
    const config = `export default { errors: 'exposed' };`;
    const session = await project({ ...FILES, 'class2mcp.config.ts': config }).serve();
    expect(text(await session.call('faults_raise', { kind: 'upstream' }))).to.equal('Key swordfish refused');
  });
});
