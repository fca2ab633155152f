import { expect } from 'chai';
import { connectHttp, LEGACY, MODERN, names, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { project } from '../support/project.js';
import { DESK, person, rejection } from './desk.js';
import { post } from './wire.js';

const host = (imports, serve) => `import { createMcpApp } from '@class2mcp/core';
import { Desk, hooks } from './desk.js';
${imports}
const app = await createMcpApp({ services: [Desk] });
hooks.changed = app.resourceUpdated;
function build() {
  const server = new McpServer({ name: 'host', version: '1' });
  server.registerTool('before', {}, () => ({ content: [{ type: 'text' as const, text: 'theirs' }] }));
  app.attach(server);
  server.registerTool('after', {}, () => ({ content: [] }));
  server.registerPrompt('hello', {}, () => ({ messages: [] }));
  server.registerResource('own', 'host://own', {}, (uri) => ({ contents: [{ uri: uri.href, text: 'theirs' }] }));
  return server;
}
${serve}`;

const V1 = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';`;
const V2 = `import { createMcpHandler, InMemoryTransport, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';`;

const OVER_HTTP = `const handler = createMcpHandler(build);
const http = createServer(async (incoming, outgoing) => {
  const headers = incoming.headers as Record<string, string>;
  const authInfo = { token: 'token', clientId: 'client', scopes: [headers['x-scope']] };
  const response = await handler.fetch(new Request('http://localhost/mcp', { method: 'POST', headers, body: await text(incoming) }), { authInfo });
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
}).listen(0, '127.0.0.1', () => console.error('http://127.0.0.1:' + (http.address() as { port: number }).port + '/mcp'));`;

const MISTAKES = `const clashing = new McpServer({ name: 'host', version: '1' });
clashing.registerTool('desk_add', {}, () => ({ content: [] }));
const connected = new McpServer({ name: 'host', version: '1' });
await connected.connect(new InMemoryTransport());
for (const server of [clashing, connected, { server: {} }]) {
  try { app.attach(server); } catch (error) { console.log((error as { code: string }).code); }
}`;

describe('attach', () => {
  let desk;
  before(async () => {
    desk = project({
      ...DESK,
      'src/v1.ts': host(V1, 'await build().connect(new StdioServerTransport());'),
      'src/v2.ts': host(V2, 'serveStdio(build);'),
      'src/http.ts': host(V2, OVER_HTTP),
      'src/mistakes.ts': host(V2, MISTAKES),
    });
    await desk.tsc();
  });

  for (const [line, era] of [
    ['v1', LEGACY],
    ['v2', LEGACY],
    ['v2', MODERN],
  ]) {
    describe(`to an McpServer ${line}, for a ${era} client`, () => {
      let client, tools, call;
      before(async () => ({ client, tools, call } = await desk.stdio([`dist/${line}.js`], { era, ...person() })));

      it('serves tools beside those that the host adds before and after', async () => {
        expect(tools).to.include.keys('before', 'after', 'desk_add');
        expect(tools.desk_add.inputSchema.required).to.deep.equal(['a', 'b']);
        expect((await call('desk_add', { a: 1, b: 2 })).structuredContent).to.deep.equal({ sum: 3 });
        expect(text(await call('desk_add', { a: 1 }))).to.match(/\bb\b/);
        expect(text(await call('before'))).to.equal('theirs');
      });

      it("serves resources, prompts and completions beside the host's", async () => {
        const read = async (uri) => (await client.readResource({ uri })).contents[0].text;
        expect([await read('host://own'), await read('desk://rules')]).to.deep.equal(['theirs', '# Rules']);
        expect((await client.listResources()).resources.map(({ uri }) => uri)).to.include.members([
          'host://own',
          'desk://rules',
        ]);
        expect(names((await client.listPrompts()).prompts)).to.deep.equal(['hello', 'reply']);
        expect((await rejection(client.getPrompt({ name: 'reply' }))).code).to.equal(-32602);
        const { completion } = await client.complete({
          ref: { type: 'ref/prompt', name: 'reply' },
          argument: { name: 'tone', value: 'f' },
        });
        expect(completion.values).to.deep.equal(['formal']);
      });

      it('gives no scope to a caller whom the host has not verified', async () => {
        expect(tools).not.to.have.property('desk_purge');
        expect((await rejection(call('desk_purge'))).code).to.equal(-32602);
      });

      it('reports, logs, asks and confirms', async () => {
        const [progress, logged] = [[], []];
        client.setNotificationHandler('notifications/message', ({ params }) => logged.push(params.data));
        if (era === LEGACY) await client.setLoggingLevel('error');
        const _meta = era === MODERN ? { 'io.modelcontextprotocol/logLevel': 'error' } : {};
        await client.callTool(
          { name: 'desk_count', arguments: { to: 2 }, _meta },
          { onprogress: (step) => progress.push(step.progress) },
        );
        expect([progress, logged]).to.deep.equal([[1, 2], [2]]);
        expect(text(await call('desk_survey'))).to.equal('file:///home,small,Ann');
        await call('desk_close', { id: 1 });
        expect(text(await call('desk_history'))).to.equal('round,round,round,closed 1');
      });

      it('tells a subscriber of a change', async () => {
        let heard;
        client.setNotificationHandler('notifications/resources/updated', ({ params }) => (heard = params.uri));
        const uri = 'desk://rules';
        await (era === MODERN ? client.listen({ resourceSubscriptions: [uri] }) : client.subscribeResource({ uri }));
        await call('desk_touch', { uri });
        await until(() => heard === uri, 'the update');
      });
    });
  }

  it("takes the scopes of the host's authInfo, and has mirrored headers checked", async () => {
    const { url } = await desk.listen('dist/http.js');
    const { call } = await connectHttp(url, { headers: { 'x-scope': 'admin' } });
    expect(text(await call('desk_purge'))).to.equal('purged');
    expect((await connectHttp(url, { headers: { 'x-scope': 'read' } })).tools).not.to.have.property('desk_purge');
    expect((await post(url, 'tools/call', { name: 'desk_route', arguments: { region: 'eu' } })).status).to.equal(400);
  });

  it('refuses a clash of names, a connected server, and anything that is no server', async () => {
    const codes = await desk.succeed(desk.node('dist/mistakes.js'));
    expect(codes.trim().split('\n')).to.deep.equal(['attach-clash', 'attach-after-connect', 'not-an-mcp-server']);
  });
});
