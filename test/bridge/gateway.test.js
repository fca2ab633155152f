import { once } from 'node:events';
import { request } from 'node:http';
import { ApiResponse, ServiceInfoResponse, ServicesResponse, ToolsResponse } from '@class2mcp/bridge';
import { expect } from 'chai';
import { connectHttp, ERAS, LEGACY, MODERN, names, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { command, project } from '../support/project.js';
import { CURRENT, isAlive, journal, node, tool, unruly } from './servers.js';

const weather = {
  ...tool('get_weather', { city: { type: 'string' } }, { required: ['city'] }),
  description: 'Forecast',
};
const either = (name) => ({ properties: { [name]: { type: 'string' } }, required: [name] });
const gatewayOf = (mcpServers, files) => project({ 'mcp.json': { mcpServers }, ...files });

for (const era of ERAS) {
  describe(`class2mcp bridge on stdio, for a ${era} client`, () => {
    let notes;
    let session;
    before(async () => {
      notes = journal();
      const odd = [
        weather,
        { name: 'bare', inputSchema: {}, annotations: 'none', outputSchema: { type: 'whatever' } },
        tool('go', { any: true }, { required: null }),
        { name: 'find', inputSchema: { type: 'object', oneOf: [either('id'), either('name')] } },
        tool('page', { size: { type: ['number', 'null'] } }),
        tool('invalid', { a: { type: 'whatever' } }),
      ];
      const servers = {
        one: unruly({ log: notes.log }),
        odd: unruly({ tools: odd }),
        current: node(CURRENT),
        locked: { ...unruly({ needs: 'no-such-file' }), env: { API_KEY: 'swordfish' } },
      };
      session = await gatewayOf(servers).stdio([command, 'bridge', 'mcp.json'], { era });
    });

    it('lists the usable tools of all servers in a form that the client accepts', () => {
      const odd = Object.keys(session.tools).filter((name) => name.startsWith('mcp__odd__'));
      expect(odd).to.eql(['get_weather', 'bare', 'go', 'find', 'page'].map((name) => `mcp__odd__${name}`));
      expect(session.tools.mcp__odd__get_weather).to.eql({ ...weather, name: 'mcp__odd__get_weather' });
    });

    it('lists portable schemas, and still enforces the original', async () => {
      const { mcp__odd__find: find, mcp__odd__page: page } = session.tools;
      expect(find.inputSchema.properties).to.have.keys('id', 'name');
      expect(find.inputSchema).not.to.have.property('oneOf');
      expect(page.inputSchema.properties.size).to.eql({ anyOf: [{ type: 'number' }, { type: 'null' }] });
      expect((await session.call('mcp__odd__find', { id: 'a', name: 'b' })).isError).to.equal(true);
    });

    it('repairs arguments, and refuses a whole number that has lost digits', async () => {
      expect(text(await session.call('mcp__odd__page', { size: '5' }))).to.equal('{"size":5}');
      expect(text(await session.call('mcp__odd__page', { size: 2 ** 60 }))).to.match(/digits/);
    });

    it('logs what failed, and no secret', () => {
      expect(session.stderr()).to.match(/"invalid" of "odd" is set aside/);
      expect(session.stderr())
        .to.match(/"locked" is reconnecting.*code 3/)
        .and.not.to.contain('swordfish');
    });

    it('passes results on, and refuses bad arguments itself', async () => {
      const result = { content: [{ type: 'text', text: 'no' }], isError: true };
      expect(await session.call('mcp__one__result', { result })).to.deep.include(result);
      expect(text(await session.call('mcp__odd__get_weather', {}))).to.match(/city: Is required/);
      const { structuredContent } = await session.call('mcp__current__numbers');
      expect(structuredContent).to.eql(era === LEGACY ? { result: [1, 2] } : [1, 2]);
    });

    it('passes on progress and cancellation', async () => {
      const seen = [];
      await session.call('mcp__one__work', { steps: 2, ms: 10 }, { onprogress: (one) => seen.push(one.progress) });
      expect(seen).to.eql([1, 2]);
      const cancel = new AbortController();
      const hanging = session.call('mcp__one__hang', {}, { signal: cancel.signal }).catch(() => {});
      await until(() => notes.lines('call hang').length, 'the call');
      cancel.abort();
      await Promise.all([hanging, until(() => notes.lines('cancelled').length, 'the cancellation')]);
    });

    it('announces a change of a list', async () => {
      const { client, call } = session;
      const changed = new Promise((resolve) =>
        client.setNotificationHandler('notifications/tools/list_changed', resolve),
      );
      if (era === MODERN) await client.listen({ toolsListChanged: true });
      await call('mcp__one__add', { name: 'fresh' });
      await changed;
      expect(names((await client.listTools()).tools)).to.include('mcp__one__fresh');
    });

    it('says that a crash left the outcome unknown, and serves the next call', async () => {
      expect(text(await session.call('mcp__one__crash'))).to.match(/outcome is unknown/);
      expect(text(await session.call('mcp__one__echo', { a: 1 }))).to.equal('{"a":1}');
    });

    it('ends its servers when the client leaves', async () => {
      await session.client.close();
      await until(() => !notes.pids().some(isAlive), 'the servers to end');
    });
  });
}

describe('class2mcp bridge over HTTP', () => {
  const headers = { authorization: 'Bearer open-sesame' };
  let gateway;
  let notes;
  const get = (path, init) => fetch(new URL(path, gateway.url), { headers, ...init });
  const dataOf = async (path, model) => ApiResponse.of(model).parse(await (await get(path)).json()).data;

  before(async () => {
    notes = journal();
    const tools = [weather, tool('drop_database')];
    const servers = {
      'my server': { ...unruly({ tools, log: notes.log, stubborn: true }), env: { KEY: 'swordfish' } },
    };
    const config = `export default {
      search: true,
      visible: ({ name }) => !name.includes('drop'),
      auth: { issuer: 'https://issuer.invalid', resource: 'http://127.0.0.1/mcp', verify(token) {
        if (token !== 'open-sesame') throw new Error('no');
        return { token, clientId: 'ann', scopes: [] };
      } },
    };`;
    const home = gatewayOf(servers, { 'class2mcp.config.js': config });
    gateway = await home.listen(command, 'bridge', 'mcp.json', '--port', '0');
  });

  it('offers search in place of the tools, as the config says', async () => {
    const { tools, call } = await connectHttp(gateway.url, { headers });
    expect(Object.keys(tools)).to.have.members(['search_tools', 'call_tool']);
    const [name] = /mcp__my_server__get_weather_\w{8}/.exec(
      JSON.stringify(await call('search_tools', { query: 'forecast' })),
    );
    expect(text(await call('call_tool', { name, arguments: { city: 'Oslo' } }))).to.equal('{"city":"Oslo"}');
  });

  it('refuses a whole number that parsing would make a round one, and passes on a measure', async () => {
    const [{ functionName: name }] = (await dataOf('/tools', ToolsResponse)).tools;
    async function post(params) {
      const body = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`;
      const all = { ...headers, 'content-type': 'application/json', accept: 'application/json' };
      return text((await (await get('/mcp', { method: 'POST', headers: all, body })).json()).result);
    }
    const args = (number) => `{"city":"Oslo","n":${number}}`;
    const direct = (number) => post(`{"name":"${name}","arguments":${args(number)}}`);
    const inner = { name: 'call_tool', arguments: { name, arguments: args('1000000000000000000001') } };
    expect(await direct('1000000000000000000001')).to.match(/n: Is a whole number too large/);
    expect(await post(JSON.stringify(inner))).to.match(/n: Is a whole number too large/);
    expect(await direct('602000000000000000000000')).to.equal(args('6.02e+23'));
  });

  it('answers the status routes, without secrets or hidden tools', async () => {
    const { services } = await dataOf('/services', ServicesResponse);
    expect(services[0]).to.deep.include({ name: 'my server', status: 'healthy', env: { KEY: '***' } });
    expect(services[0].lastStateChange).to.be.instanceOf(Date);
    expect(names((await dataOf('/services/my%20server', ServiceInfoResponse)).tools)).to.eql(['get_weather']);
    expect(names((await dataOf('/tools', ToolsResponse)).tools)).to.eql(['get_weather']);
    for (const path of ['/services/other', '/services/%zz']) expect((await get(path)).status).to.equal(404);
  });

  it('keeps them behind the token and the host check, and lets nothing be added', async () => {
    for (const path of ['/services', '/services/my%20server', '/tools']) {
      expect((await get(path, { headers: {} })).status).to.equal(401);
      expect((await get(path, { method: 'POST', body: '{}' })).status).to.equal(405);
    }
    const renamed = request(new URL('/services', gateway.url), { headers: { ...headers, host: 'other.invalid' } });
    const [response] = await once(renamed.end(), 'response');
    expect(response.resume().statusCode).to.equal(403);
  });

  it('exits 0 on SIGTERM, and leaves no server', async function () {
    if (process.platform === 'win32') this.skip();
    gateway.child.kill('SIGTERM');
    expect([(await once(gateway.child, 'exit'))[0], notes.pids().filter(isAlive)]).to.eql([0, []]);
  });
});

describe('class2mcp bridge with a faulty config', () => {
  it('serves the other entries, and tells of each fault and each protection that it does not give', async () => {
    const good = { ...unruly(), sandboxEnabled: true, disabledTools: [], tools: ['*'] };
    const { tools, stderr } = await gatewayOf({ good, bad: { args: [] } }).stdio([command, 'bridge', 'mcp.json']);
    expect(tools).to.have.property('mcp__good__echo');
    expect(stderr()).to.match(/"bad" is not started\. Its config at mcp\.json:\d+:\d+/);
    expect(stderr().match(/"\w+" has no effect here[^.]*/g)).to.eql([
      '"sandboxEnabled" has no effect here, so the server runs without a sandbox',
    ]);
  });

  it('outlives an error that its middleware throws from a timer', async () => {
    const config = `export default { middleware: [(call, next) => {
      setTimeout(() => { throw new Error('stray'); });
      return next();
    }] };`;
    const home = gatewayOf({ one: unruly() }, { 'class2mcp.config.js': config });
    const { call, stderr } = await home.stdio([command, 'bridge', 'mcp.json']);
    await call('mcp__one__echo');
    await until(() => stderr().includes('stray-error'), stderr);
    expect(text(await call('mcp__one__echo', { a: 1 }))).to.equal('{"a":1}');
  });

  it('exits 1 if there is no file', () => gatewayOf({}).fails(['bridge', 'other.json'], /other\.json/, /no such file/));
});
