import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { onCleanup, until } from '../support/lifetime.js';
import { project } from '../support/project.js';
import { CURRENT, isAlive, journal, node, open, rejection, tool, unruly, unrulyHttp } from './servers.js';

const onPosix = process.platform === 'win32' ? it.skip : it;

describe('a bridge whose stdio server fails', () => {
  it('names a command or a folder that does not exist, and serves the others', async () => {
    const servers = { gone: { command: 'no-such-command' }, lost: { ...unruly(), cwd: 'no-such-folder' } };
    const { bridge, reaches, metadata, run, ask } = await open({ ...servers, good: unruly() }, { maxReconnects: 3 });
    await reaches('gone', 'unreachable');
    expect(metadata('gone')).to.include({ reconnectAttempts: 3, consecutiveFailures: 4 });
    expect(metadata('gone').errorMessage).to.match(/"no-such-command".*no such command/);
    expect(metadata('gone').nextRetryTime.getTime()).to.be.above(Date.now() + 200_000);
    expect(metadata('lost').errorMessage).to.match(/no-such-folder does not exist/);
    expect((await run('gone', 'echo')).text).to.match(/unreachable.*not sent/);
    expect([await ask('good', 'echo', { a: 1 }), bridge.isConnected('gone')]).to.eql([{ a: 1 }, false]);
  });

  it('tells how a server died at its start, and recovers from unreachable', async () => {
    const needs = join(journal().dir, 'mended');
    const config = { ...unruly({ needs }), env: { API_KEY: 'correct-horse' } };
    const { reaches, metadata } = await open({ one: config }, { maxReconnects: 1, unreachableRetryMs: 50 });
    await reaches('one', 'unreachable');
    expect(metadata('one').errorMessage).to.match(/code 3.*cannot log in with \*\*\*$/);
    writeFileSync(needs, '');
    await reaches('one', 'healthy');
  });

  it('does not repeat a call that crashed it, and holds the next call until it is back', async () => {
    const { log, lines } = journal();
    const { bridge, ask, states } = await open({ one: unruly({ log }) });
    const error = await rejection(bridge.execute({ serviceName: 'one', toolName: 'crash' }));
    expect([error.code, error.response.success]).to.eql(['outcome-unknown', false]);
    expect(error.message).to.match(/outcome is unknown.*code 7.*out of cheese/);
    expect(await ask('one', 'echo', { a: 1 })).to.eql({ a: 1 });
    expect([lines('call crash').length, states('one')]).to.eql([1, ['reconnecting', 'healthy']]);
  });

  it('repeats such a call once if the request says retry', async () => {
    const { log, lines, dir } = journal();
    const { run } = await open({ one: unruly({ log }) });
    expect((await run('one', 'crash', { unless: join(dir, 'once') }, { retry: true })).text).to.equal('"survived"');
    expect((await run('one', 'crash', {}, { retry: true })).text).to.match(/outcome is unknown/);
    expect(lines('call crash')).to.have.length(4);
  });

  onPosix('replaces a frozen process, and answers for the others meanwhile', async () => {
    const { ask, states, run } = await open({ one: unruly(), other: unruly() }, { heartbeatMs: 90, timeoutMs: 1000 });
    const { pid } = await ask('one', 'process');
    process.kill(pid, 'SIGSTOP');
    const stuck = run('one', 'echo', {}, { timeoutMs: 300 });
    expect(await Promise.race([stuck, ask('other', 'echo', { a: 1 })])).to.eql({ a: 1 });
    expect((await stuck).text).to.match(/timed out after 300 ms/);
    await until(() => states('one').at(-1) === 'healthy', 'recovery');
    expect([states('one'), isAlive(pid)]).to.eql([['warning', 'reconnecting', 'healthy'], false]);
  });

  it('does not take a busy server for a frozen one', async () => {
    const { ask, states } = await open({ one: unruly() }, { heartbeatMs: 50, timeoutMs: 1000 });
    expect([await ask('one', 'block', { ms: 3500 }), states('one')]).to.eql(['done', []]);
  });

  it('takes "method not found" for life, and reads the list afresh after a warning', async () => {
    const lifecycle = { heartbeatMs: 30, failureThreshold: 1000 };
    const { ask, states, metadata, reaches, toolNames } = await open({ one: unruly({ ping: 'unknown' }) }, lifecycle);
    await until(() => metadata('one').consecutiveSuccesses > 3, 'heartbeats');
    await ask('one', 'ping', { answer: 'error' });
    await reaches('one', 'warning');
    await ask('one', 'add', { name: 'unannounced', quietly: true });
    await ask('one', 'ping', { answer: 'pong' });
    await until(() => toolNames('one').includes('unannounced'), 'the fresh list');
    expect([states('one'), metadata('one').errorMessage]).to.eql([['warning', 'healthy'], null]);
  });

  it('backs off from a crash loop, though each start succeeds', async () => {
    const { bridge, metadata } = await open({ one: unruly({ exitsAfterMs: 200 }) }, { maxBackoffMs: 60_000 });
    const waits = [];
    bridge.on('state', ({ to }) => {
      const { nextRetryTime, stateEnteredTime, reconnectAttempts } = metadata('one');
      if (to === 'reconnecting') waits[reconnectAttempts] = nextRetryTime - stateEnteredTime;
    });
    await until(() => waits[4], 'five crashes');
    expect(waits[4]).to.be.at.least(0.75 * 20 * 2 ** 4 - 1);
    await bridge.close();
  });

  it('reads through noise on stdout and a flood on stderr', async () => {
    const { ask } = await open({ one: unruly({ noisy: true }) });
    await ask('one', 'work', { steps: 1, ms: 150 });
    const large = { text: 'é😀'.repeat(2_000_000) };
    expect(await ask('one', 'echo', large)).to.eql(large);
  });

  it('connects at the first attempt to a server that exits on the probe for 2026, ignores it, or wakes after it', async () => {
    const late = node('--import', 'data:text/javascript,await new Promise((done) => setTimeout(done, 5500))', CURRENT);
    const servers = { exits: unruly({ probe: 'exit' }), ignores: unruly({ probe: 'ignore' }), late };
    const { metadata } = await open(servers, { readyMs: 60_000 });
    for (const id of Object.keys(servers)) {
      expect(metadata(id), id).to.include({ errorMessage: null, consecutiveSuccesses: 1 });
    }
  });
});

describe('a bridge whose server has an odd list', () => {
  it('sets aside each tool that cannot be used, with the reason', async () => {
    let deep = {};
    for (let level = 0; level < 200; level++) deep = { items: deep };
    const bad = {
      type: [{ type: 'whatever' }, /#\/properties\/a, "type" must be/],
      remote: [{ $ref: 'https://schemas.invalid/a.json' }, /nothing is fetched/],
      loop: [{ $ref: '#/properties/a' }, /loop/],
      pattern: [{ pattern: '(' }, /not a regular expression/],
      deep: [deep, /nested over/],
    };
    const tools = Object.entries(bad).map(([name, [a]]) => tool(name, { a }));
    const odd = [{ name: 'bare', inputSchema: {} }, { name: 'none' }, { ...tool('out'), outputSchema: { type: 1 } }];
    const { bridge, run, toolNames } = await open({ one: unruly({ tools: [...tools, null, ...odd] }) });
    const reasons = Object.fromEntries(bridge.service('one').setAside.map(({ name, reason }) => [name, reason]));
    for (const [name, [, reason]] of Object.entries(bad)) expect(reasons[name]).to.match(reason);
    expect(toolNames('one')).to.eql(['bare', 'none', 'out']);
    expect(bridge.rawTools('one')).to.eql([...tools, null, ...odd]);
    expect((await run('one', 'bare', { a: 1 })).success).to.equal(true);
    expect((await run('one', 'type')).text).to.match(/set aside/);
  });

  it('stops at a cursor that repeats, or that brings nothing new', async () => {
    const tools = [tool('a'), tool('b')];
    const { bridge } = await open({ same: unruly({ tools, cursor: 'x' }), fresh: unruly({ tools, cursor: 'fresh' }) });
    expect(Object.values(bridge.status())).to.eql(Array(2).fill({ connected: true, toolCount: 2 }));
  });
});

describe('a bridge whose HTTP server fails', () => {
  it('sends calls again, once each, after a restart has lost the session', async () => {
    const { log, lines } = journal();
    const server = await unrulyHttp({ log });
    const { ask, states } = await open({ web: { url: server.url } });
    await server.stop();
    await unrulyHttp({ log, port: server.port });
    const answers = await Promise.all([1, 2, 3].map((n) => ask('web', 'echo', { n })));
    expect([answers, lines('call').length]).to.eql([[{ n: 1 }, { n: 2 }, { n: 3 }], 3]);
    expect(states('web')).to.eql(['reconnecting', 'healthy']);
  });

  it('holds a refused call until the server is back, or says that it did not run', async () => {
    const server = await unrulyHttp();
    const { ask, run, reaches } = await open({ web: { url: server.url } }, { timeoutMs: 30_000 });
    await server.stop();
    await sleep(50);
    expect((await run('web', 'echo', {}, { timeoutMs: 200 })).text).to.match(/did not run.*ECONNREFUSED/);
    const held = ask('web', 'echo', { a: 1 });
    await unrulyHttp({ port: server.port });
    expect(await held).to.eql({ a: 1 });
    await reaches('web', 'healthy');
  });

  it('fails a call whose stream breaks, without waiting for its timeout or repeating it', async () => {
    const { log, lines } = journal();
    const { run, reaches } = await open({ web: { url: (await unrulyHttp({ log })).url } });
    expect((await run('web', 'crash')).text).to.match(/gave no result.*outcome is unknown/);
    await reaches('web', 'reconnecting');
    expect(lines('call')).to.have.length(1);
  });

  it('opens an ended stream of notifications again, and reads what it missed', async () => {
    const { log, lines } = journal();
    const { ask, toolNames, states } = await open({ web: { url: (await unrulyHttp({ log, streams: true })).url } });
    await until(() => lines('stream').length === 1, 'the stream');
    await ask('web', 'add', { name: 'missed', quietly: true });
    await ask('web', 'endStreams');
    await until(() => toolNames('web').includes('missed'), 'the list');
    expect(states('web')).to.eql([]);
  });

  it('connects to a 2025 server that answers the probe with a 500', async () => {
    const { bridge } = await open({ web: { url: (await unrulyHttp({ probeStatus: 500 })).url } });
    expect(bridge.isConnected('web')).to.equal(true);
  });
});

describe('closing a bridge', () => {
  onPosix('ends a server that ignores SIGTERM, with all that it started', async () => {
    const { bridge, ask } = await open({ one: unruly({ stubborn: true, detaches: true }) });
    const pids = [(await ask('one', 'process')).pid, ...Object.values(await ask('one', 'spawn'))];
    expect(pids.filter(isAlive)).to.have.length(3);
    await bridge.close();
    expect(pids.filter(isAlive)).to.eql([]);
  });

  onPosix('ends what a crashed server left behind', async () => {
    const { ask, run } = await open({ one: unruly() });
    const { inGroup } = await ask('one', 'spawn');
    expect((await run('one', 'crash')).text).to.match(/code 7/);
    await until(() => !isAlive(inGroup), 'the orphan to end');
  });

  it('ends a server that is still starting, and a call in flight', async () => {
    const { log, pids, lines } = journal();
    const { bridge, run } = await open({ one: unruly({ log }) });
    const connecting = bridge.connect('slow', unruly({ log, startMs: 60_000 }));
    const calling = run('one', 'hang');
    await until(() => pids().length === 2 && lines('call').length === 1, 'both');
    await bridge.close();
    expect([(await connecting).success, (await calling).success, pids().filter(isAlive)]).to.eql([false, false, []]);
  });

  it('leaves nothing that keeps the process alive, and no server if the process just exits', async () => {
    const { log, pids } = journal();
    const web = { url: (await unrulyHttp({ streams: true })).url };
    const mcpServers = { one: unruly({ log, stubborn: true }), web, gone: { command: 'no-such-command' } };
    onCleanup(() =>
      pids()
        .filter(isAlive)
        .forEach((pid) => process.kill(pid, 'SIGKILL')),
    );
    const script = project({
      'main.js': `import { createBridge } from '@class2mcp/bridge';
        const bridge = await createBridge(${JSON.stringify({ mcpServers })});
        if (process.argv[2] === 'exit') process.exit();
        await bridge.close();
        setTimeout(() => process.exit(9), 5000).unref();`,
    });
    for (const how of ['close', 'exit']) await script.succeed(script.node('main.js', how));
    await until(() => pids().length === 2 && !pids().some(isAlive), 'both servers to end');
  });
});
