import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createBridge, getBridge } from '@class2mcp/bridge';
import { expect } from 'chai';
import { onCleanup, until } from '../support/lifetime.js';
import { project } from '../support/project.js';
import { CURRENT, freePort, isAlive, journal, listening, node, open, published, rejection } from './servers.js';
import { here, unruly, unrulyHttp } from './servers.js';

describe('the bridge, with the published servers', () => {
  const everything = published('server-everything');

  async function everythingOver(transport) {
    const port = await freePort();
    const child = spawn(process.execPath, [everything, transport], { env: { PORT: String(port) }, stdio: 'ignore' });
    onCleanup(() => child.kill('SIGKILL'));
    const origin = `http://127.0.0.1:${port}`;
    await until(() => fetch(origin).catch(() => false), 'the server to listen');
    return origin;
  }

  let live;
  let files;
  before(async () => {
    files = project({ 'note.txt': 'héllo' });
    const [http, sse] = await Promise.all([everythingOver('streamableHttp'), everythingOver('sse')]);
    live = await open(
      {
        stdio: node(everything),
        http: { url: `${http}/mcp` },
        sse: { url: `${sse}/sse` },
        files: node(published('server-filesystem'), files.dir),
      },
      { readyMs: 60_000 },
    );
  });

  it('connects over stdio, Streamable HTTP and SSE, and tells which', async () => {
    const types = live.bridge.services().services.map(({ transportType }) => transportType);
    expect(types).to.eql(['stdio_node', 'streamable_http', 'sse', 'stdio_node']);
    for (const id of ['stdio', 'http', 'sse']) {
      expect((await live.bridge.executeByName(`mcp__${id}__get-sum`, '{"a":2,"b":3}')).text).to.contain('5');
    }
  });

  it('sets aside the tool that runs only as a task', () => {
    const { setAside, tools } = live.bridge.service('stdio');
    expect(setAside).to.eql([{ name: 'simulate-research-query', reason: 'It runs only as a task.' }]);
    expect(live.bridge.rawTools('stdio')).to.have.length(tools.length + 1);
  });

  it('reports progress on each transport', async () => {
    for (const id of ['stdio', 'http', 'sse']) {
      const seen = [];
      const onProgress = ({ progress }) => seen.push(progress);
      await live.run(id, 'trigger-long-running-operation', { duration: 0.1, steps: 2 }, { onProgress });
      expect(seen, id).to.eql([1, 2]);
    }
  });

  it('keeps an image in the result, and out of the text', async () => {
    const { result, text } = await live.run('stdio', 'get-tiny-image');
    expect(text)
      .to.contain('[image image/png]')
      .and.not.to.contain(result.content.find(({ type }) => type === 'image').data);
  });

  it('runs a strict call, with null for each optional', async () => {
    const args = JSON.stringify({ path: join(files.dir, 'note.txt'), head: null, tail: null });
    expect((await live.bridge.executeByName('mcp__files__read_text_file', args)).text).to.equal('héllo');
  });

  it('gives every one of their tools a strict form', () => {
    const functions = live.bridge.functions('openai', { strict: true });
    expect(functions).to.have.length(live.bridge.tools().totalTools);
    expect(functions.filter((one) => !one.function.strict)).to.eql([]);
  });
});

describe('the bridge, with 2026-07-28 servers', () => {
  let live;
  let server;
  before(async () => {
    server = await listening(CURRENT, '0');
    live = await open({ stdio: node(CURRENT), http: { url: server.url } }, { heartbeatMs: 100, readyMs: 60_000 });
  });

  for (const id of ['stdio', 'http']) {
    it(`speaks that protocol over ${id}, heartbeats included`, async () => {
      expect(await live.ask(id, 'era')).to.equal('modern');
      await until(() => live.bridge.service(id).service.lastHeartbeat, 'a heartbeat');
      expect(live.states(id)).to.eql([]);
    });

    it(`follows a change of the list over ${id}`, async () => {
      await live.ask(id, 'add', { name: 'fresh' });
      await until(() => live.toolNames(id).includes('fresh'), 'the new tool');
    });
  }

  it('mirrors arguments into headers where the schema asks', async () => {
    expect(await live.ask('http', 'region', { region: 'eu' })).to.eql({ region: 'eu' });
  });

  it('subscribes again after a restart, and reads the list afresh', async () => {
    await server.stop();
    await live.reaches('http', 'reconnecting');
    await listening(CURRENT, String(server.port), 'restarted');
    await until(() => live.toolNames('http').includes('restarted'), 'the new list');
    await live.ask('http', 'add', { name: 'later' });
    await until(() => live.toolNames('http').includes('later'), 'the change');
  });
});

describe('the bridge, with an application in the same process', () => {
  it('calls its methods in memory, and leaves it open', async () => {
    const app = project({
      'src/math.ts': `import { McpTool } from '@class2mcp/core';
        export class MathService { @McpTool() range(to: number, from = 1): number[] { return [from, to]; } }`,
      'src/main.ts': `import { createBridge } from '@class2mcp/bridge';
        import { createMcpApp } from '@class2mcp/core';
        import { MathService } from './math.js';
        const app = await createMcpApp({ services: [MathService] });
        const bridge = await createBridge({ mcpServers: { own: { app } } });
        const { text } = await bridge.executeByName('mcp__own__math_range', '{"to":3,"from":null}');
        const { transportType, config } = bridge.service('own').service!;
        await bridge.close();
        console.log(JSON.stringify([text, transportType, config, (await app.call('math_range', { to: 2 })).structuredContent]));`,
    });
    await app.tsc();
    const printed = JSON.parse(await app.succeed(app.node('dist/main.js')));
    expect(printed).to.eql(['[1,3]', 'in_memory', { app: true }, [1, 2]]);
  });
});

describe('the connections of a bridge', () => {
  it('starts a server once, and gives it its own env and none of ours', async () => {
    const { log, pids } = journal();
    process.env.BRIDGE_TEST_PRIVATE = 'ours';
    onCleanup(() => delete process.env.BRIDGE_TEST_PRIVATE);
    const { ask } = await open({ one: { ...unruly({ log }), env: { PORT: 80 }, cwd: here } });
    const { env, cwd } = await ask('one', 'process');
    expect([pids().length, env.PORT, env.BRIDGE_TEST_PRIVATE, join(cwd, '/')]).to.eql([1, '80', undefined, here]);
  });

  it('does not wait past readyMs for a slow server, which joins with an event', async () => {
    const { bridge } = await open({ slow: unruly({ startMs: 500 }) }, { readyMs: 10 });
    expect([bridge.health('slow').status, bridge.functions('openai')]).to.eql(['initializing', []]);
    const event = await new Promise((resolve) => bridge.on('tools', resolve));
    expect(event).to.eql({ name: 'slow', toolCount: bridge.functions('openai').length });
  });

  it('replaces a connection, also when two replacements race', async () => {
    const { log, pids } = journal();
    const { bridge, ask } = await open({ one: unruly({ log }, 'first') });
    const answers = await Promise.all(['second', 'third'].map((arg) => bridge.connect('one', unruly({ log }, arg))));
    const { pid, args } = await ask('one', 'process');
    expect([answers.map(({ success }) => success), args]).to.eql([[false, true], ['third']]);
    expect(pids().filter(isAlive)).to.eql([pid]);
  });

  it('lists a disconnected server until it is removed, and then routes nothing to it', async () => {
    const { bridge, states } = await open({ one: unruly() });
    await bridge.disconnect('one');
    expect([bridge.status(), states('one')]).to.eql([
      { one: { connected: false, toolCount: 0 } },
      ['disconnecting', 'disconnected'],
    ]);
    expect((await bridge.executeByName('mcp__one__echo', {})).text).to.match(/disconnected.*not sent/);
    await bridge.remove('one');
    expect([bridge.status(), bridge.service('one').success, bridge.health('one').success]).to.eql([{}, false, false]);
    expect((await bridge.executeByName('mcp__one__echo', {})).text).to.match(/no server "one"/);
  });

  it('ends an HTTP session when it disconnects', async () => {
    const { log, lines } = journal();
    const { bridge } = await open({ web: { url: (await unrulyHttp({ log })).url } });
    await bridge.disconnectAll();
    expect(lines('deleted')).to.have.length(1);
  });

  it('shows each agent only its own services', async () => {
    const { bridge } = await open({ shared: unruly() });
    const [ann, bob] = [bridge.forAgent('ann'), bridge.forAgent('bob')];
    const [hers, his] = await Promise.all([ann.connect('db', unruly({}, 'a')), bob.connect('db', unruly({}, 'b'))]);
    const processOf = async (running) => JSON.parse((await running).text);
    const request = { serviceName: 'db', toolName: 'process' };
    expect([bridge, ann].map((one) => Object.keys(one.status()))).to.eql([['shared'], ['db']]);
    expect([bridge.forAgent('ann') === ann, hers.clientId === his.clientId]).to.eql([true, false]);
    expect(ann.service('db').service.stateMetadata.agentId).to.equal('ann');
    expect((await processOf(bridge.execute({ ...request, agentId: 'bob' }))).args).to.eql(['b']);
    expect((await ann.executeByName('mcp__shared__echo', {})).success).to.equal(false);
    for (const foreign of [{ agentId: 'bob' }, { clientId: his.clientId }]) {
      expect((await rejection(ann.execute({ ...request, ...foreign }))).code).to.equal('unknown-service');
    }
    const { pid } = await processOf(ann.executeByName('mcp__db__process'));
    await bridge.close();
    expect(isAlive(pid)).to.equal(false);
    expect((await rejection(ann.connect('db', unruly()))).code).to.equal('bridge-closed');
  });

  it('shares one bridge in the process, until it is closed', async () => {
    const shared = getBridge();
    expect([getBridge() === shared, shared.status()]).to.eql([true, {}]);
    await shared.close();
    expect(getBridge()).not.to.equal(shared);
  });

  it('survives a listener that throws, and one that disconnects', async () => {
    const bridge = await createBridge();
    onCleanup(() => bridge.close());
    const warned = new Promise((resolve) => process.once('warning', resolve));
    const stop = bridge.on('state', () => {
      stop();
      throw new Error('a fault in a listener, on purpose');
    });
    bridge.on('state', ({ to }) => to === 'healthy' && bridge.disconnect('one'));
    await bridge.connect('one', unruly());
    await until(() => bridge.health('one').status === 'disconnected', 'the disconnection');
    expect((await warned).message).to.match(/on purpose/);
  });
});
