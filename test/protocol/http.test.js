import { once } from 'node:events';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect } from 'chai';
import { LEGACY, text } from '../support/clients.js';
import { onCleanup, until } from '../support/lifetime.js';
import { project } from '../support/project.js';
import { DESK } from './desk.js';
import { JSON_HEADERS, post, postCall } from './wire.js';

const ADD = { name: 'desk_add', arguments: { a: 1, b: 2 } };

describe('HTTP', () => {
  let desk, server, url;
  before(async () => {
    desk = project({ ...DESK, 'class2mcp.config.json': { textCopy: false } });
    server = await desk.http();
    ({ url } = server);
  });
  const send = (body, headers) => fetch(url, { method: 'POST', headers: { ...JSON_HEADERS, ...headers }, body });
  const legacy = (params, headers) =>
    send(JSON.stringify({ jsonrpc: '2.0', id: 7, method: 'tools/call', params }), headers);
  const refusal = async (answering) => {
    const response = await answering;
    return [response.status, (await response.json()).error.code];
  };

  it('serves a client of the 1.x SDK, with progress', async () => {
    const client = new Client({ name: 'old', version: '1' });
    onCleanup(() => client.close());
    await client.connect(new StreamableHTTPClientTransport(new URL(url)));
    expect(client.getServerVersion()).to.deep.equal({ name: 'shop', version: '1.2.3' });
    await client.listTools();
    expect((await client.callTool(ADD)).structuredContent).to.deep.equal({ sum: 3 });
    const seen = [];
    await client.callTool({ name: 'desk_count', arguments: { to: 2 } }, undefined, {
      onprogress: (step) => seen.push(step.progress),
    });
    expect(seen).to.deep.equal([1, 2]);
  });

  it('answers a tool that takes no context as plain JSON, with the id that it was given', async () => {
    const response = await legacy(ADD, { 'mcp-protocol-version': LEGACY });
    expect(response.headers.get('content-type')).to.equal('application/json');
    expect(await response.json()).to.deep.equal({
      jsonrpc: '2.0',
      id: 7,
      result: { content: [], structuredContent: { sum: 3 } },
    });
  });

  it('keeps the text of a result for a client too old for structured content', async () => {
    const { result } = await (await legacy(ADD, { 'mcp-protocol-version': '2025-03-26' })).json();
    expect(text(result)).to.equal('{"sum":3}');
  });

  it('keeps apart the answers of callers who use one id', async () => {
    const values = Array.from({ length: 40 }, (_, n) => `value ${n}`);
    const replies = await Promise.all(
      values.map((value, n) => postCall(url, 'desk_echo', { arguments: { value, ms: 40 - n } })),
    );
    expect(replies.map(({ id, result }) => [id, text(result)])).to.deep.equal(values.map((value) => [1, value]));
  });

  it("gives a method the request's headers", async () => {
    expect(text((await postCall(url, 'desk_tenant', {}, { headers: { 'x-tenant': 'acme' } })).result)).to.equal('acme');
  });

  it('refuses headers that disagree with the body', async () => {
    for (const headers of [
      { 'mcp-name': 'desk_history' },
      { 'mcp-name': undefined },
      { 'mcp-method': 'tools/list' },
      { 'mcp-protocol-version': undefined },
      { 'mcp-protocol-version': LEGACY },
    ]) {
      expect(await refusal(post(url, 'tools/call', ADD, { headers })), JSON.stringify(headers)).to.deep.equal([
        400, -32020,
      ]);
    }
  });

  it('checks an argument that is mirrored in a header', async () => {
    const route = (region) =>
      post(
        url,
        'tools/call',
        { name: 'desk_route', arguments: { region: 'eu' } },
        { headers: { 'mcp-param-region': region } },
      );
    expect(text((await (await route('eu')).json()).result)).to.equal('eu');
    for (const region of ['us', undefined]) expect(await refusal(route(region))).to.deep.equal([400, -32020]);
  });

  it('says what is wrong with a request that is not MCP', async () => {
    expect(await refusal(send('{"broken'))).to.deep.equal([400, -32700]);
    expect(await refusal(send('null'))).to.deep.equal([400, -32600]);
    expect(await refusal(post(url, 'tools/call', ADD, { capabilities: 5 }))).to.deep.equal([400, -32602]);
    expect(await refusal(post(url, 'tools/call', { ...ADD, arguments: [1] }))).to.deep.equal([200, -32602]);
    expect(await refusal(post(url, 'tools/call', ADD, { id: 1.5 }))).to.deep.equal([400, -32600]);
    expect((await send('{}', { 'content-type': 'text/plain' })).status).to.equal(415);
    expect((await legacy(ADD, { accept: 'text/html' })).status).to.equal(406);
    expect((await legacy(ADD, { 'mcp-protocol-version': '1999-01-01' })).status).to.equal(400);
    expect((await fetch(url)).status).to.equal(405);
    expect((await fetch(new URL('/other', url))).status).to.equal(404);
  });

  it('says that a port is in use', () =>
    desk.fails(['serve', 'src', '--port', new URL(url).port], /already in use/, /port-in-use/));

  it('on SIGTERM turns unhealthy, loses no call, ends its streams and exits 0', async () => {
    const health = async () => (await fetch(new URL('/healthz', url))).status;
    expect(await health()).to.equal(200);
    const stream = await post(url, 'subscriptions/listen', {
      notifications: { resourceSubscriptions: ['desk://rules'] },
    });
    const slow = postCall(url, 'desk_echo', { arguments: { value: 'slow', ms: 1500 } });
    await until(() => server.stderr.includes('echo began: slow'), 'the call to start');
    const exited = once(server.child, 'exit');
    server.child.kill('SIGTERM');
    await until(async () => (await health()) === 503, 'the health check to fail');
    const late = postCall(url, 'desk_echo', { arguments: { value: 'late', ms: 2000 } });
    expect([text((await slow).result), text((await late).result)]).to.deep.equal(['slow', 'late']);
    expect(await stream.text()).to.include('"resultType":"complete"');
    expect(await exited).to.deep.equal([0, null]);
  });
});
