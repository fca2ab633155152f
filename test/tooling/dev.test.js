import { once } from 'node:events';
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { connectHttp, ERAS, LEGACY, MODERN, names, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { command, project } from '../support/project.js';

const shop = (
  answer,
  more = '',
  top = '',
) => `import { appendFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { McpTool } from '@class2mcp/core';
appendFileSync('pids.log', process.pid + '\\n');
${top}
setInterval(() => { if (existsSync('crash.log')) { rmSync('crash.log'); throw new Error('fault of no call'); } }, 50);
export class Shop {
  @McpTool() find(): string { return ${answer}; }
  @McpTool() save(): void { writeFileSync('data.json', '{}'); }
  @McpTool() crash(): void { setTimeout(() => { throw new Error('late fault'); }, 20); }
  @McpTool() async slow(): Promise<string> {
    console.log('slow began');
    while (!existsSync('go.log')) await new Promise((resolve) => setTimeout(resolve, 20));
    return this.find();
  }
${more}
}`;

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // An orphan stays a zombie where nothing reaps it, as in a container.
    return process.platform !== 'linux' || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}

async function dev(files) {
  const app = project(files);
  const server = await app.listen(command, 'dev', 'src', '--port', '0');
  const said = async (pattern, change) => {
    const mark = server.stderr.length;
    await change();
    await until(
      () => pattern.test(server.stderr.slice(mark)),
      () => `${pattern} in: ${server.stderr.slice(mark)}`,
    );
  };
  const running = () =>
    readFileSync(join(app.dir, 'pids.log'), 'utf8').trim().split('\n').map(Number).filter(isRunning);
  return { app, server, said, running, save: (more) => said(/Reloaded/, () => app.write(more)) };
}

async function listening(url, era) {
  const session = await connectHttp(url, { era });
  const heard = [];
  for (const kind of ['tools', 'prompts']) {
    session.client.setNotificationHandler(`notifications/${kind}/list_changed`, () => heard.push(kind));
  }
  if (era === MODERN) await session.client.listen({ toolsListChanged: true, promptsListChanged: true });
  return { ...session, heard };
}

describe('class2mcp dev', () => {
  let app, server, said, save, running, sessions;
  const answer = async () => text(await sessions[0].call('shop_find'));
  before(async () => {
    ({ app, server, said, save, running } = await dev({ 'src/shop.ts': shop("'v1'") }));
    sessions = await Promise.all(ERAS.map((era) => listening(server.url, era)));
  });

  it('tells clients of both eras of each reload, and serves the new code', async () => {
    for (const name of ['one', 'two']) {
      for (const { heard } of sessions) heard.length = 0;
      await save({ 'src/shop.ts': shop(`'${name}'`, `@McpTool() ${name}(): void {}`) });
      for (const { client, heard, call } of sessions) {
        await until(() => heard.includes('tools') && heard.includes('prompts'), 'the notices');
        expect(names((await client.listTools()).tools)).to.include(`shop_${name}`);
        expect(text(await call('shop_find'))).to.equal(name);
      }
    }
  });

  it('keeps the last good version through a syntax error, a throw and an exit', async () => {
    await said(/src\/shop\.ts:\d+/, () => app.write({ 'src/shop.ts': shop("'v3'", 'find( {') }));
    await said(/no database/, () => app.write({ 'src/shop.ts': shop("'v3'", '', "throw new Error('no database');") }));
    await said(/exit code 7/, () => app.write({ 'src/shop.ts': shop("'v3'", '', 'process.exit(7);') }));
    expect(await answer()).to.equal('two');
  });

  it('abandons a load that never ends', async () => {
    await said(/spinning/, () => app.write({ 'src/shop.ts': shop("'v3'", '', "console.log('spinning'); for (;;);") }));
    await save({ 'src/shop.ts': shop("'v4'") });
    expect(await answer()).to.equal('v4');
  });

  it('lets a call in flight finish on the old code', async () => {
    const slow = sessions[0].call('shop_slow');
    await until(() => server.stderr.includes('slow began'), 'the call to begin');
    await save({ 'src/shop.ts': shop("'v5'") });
    app.write({ 'go.log': '' });
    expect(text(await slow)).to.equal('v4');
  });

  it('notices a new folder, a save by renaming, an imported JSON file, and a removal', async () => {
    const extra = (name) => `import { createRequire } from 'node:module';
      import { McpTool } from '@class2mcp/core';
      const { word } = createRequire(import.meta.url)('../../../words.json');
      export class Extra { @McpTool() ${name}(): string { return word; } }`;
    await save({ 'words.json': { word: 'old' }, 'src/a/b/extra.ts': extra('first') });
    // Imported files are listed just after a load.
    await sleep(1000);
    app.write({ 'src/a/b/extra.tmp': extra('second') });
    await said(/Reloaded/, () => renameSync(join(app.dir, 'src/a/b/extra.tmp'), join(app.dir, 'src/a/b/extra.ts')));
    await save({ 'words.json': { word: 'new' } });
    expect(text(await sessions[0].call('extra_second'))).to.equal('new');
    await said(/Reloaded/, () => rmSync(join(app.dir, 'src/a'), { recursive: true }));
    expect(names((await sessions[0].client.listTools()).tools)).not.to.include('extra_second');
  });

  it('does not reload for data that the application writes or for a stray error of a call, and starts again after a crash', async () => {
    const [pid] = await until(() => running().length === 1 && running(), 'one process');
    await sessions[0].call('shop_save');
    await said(/late fault/, () => sessions[0].call('shop_crash'));
    await sleep(3000);
    expect(running()).to.deep.equal([pid]);
    await said(/fault of no call[^]*Reloaded/, () => app.write({ 'crash.log': '' }));
    expect(await answer()).to.equal('v5');
  });

  it('refuses another host or origin on every route', async () => {
    const statusOf = async (path, headers) =>
      (await once(get(new URL(path, server.url), { headers }), 'response'))[0].destroy().statusCode;
    for (const path of ['/', '/page/main.js', '/api/status', '/api/catalog', '/healthz']) {
      expect(await statusOf(path, {}), path).to.equal(200);
    }
    for (const path of ['/', '/page/main.js', '/api/status', '/api/catalog', '/api/request', '/mcp', '/healthz']) {
      for (const headers of [{ host: 'shop.example' }, { origin: 'https://shop.example' }, { origin: 'null' }]) {
        expect(await statusOf(path, headers), path).to.equal(403);
      }
    }
    expect(await statusOf('/api/catalog', { origin: 'http://127.0.0.1:1' })).to.equal(403);
    expect(await statusOf('/api/catalog', { 'sec-fetch-site': 'same-site' })).to.equal(403);
    expect((await fetch(new URL('/api/request', server.url), { method: 'POST', body: '{}' })).status).to.equal(403);
  });

  it('is no part of serve', async () => {
    const { url, child } = await app.http();
    for (const path of ['/', '/api/catalog']) expect((await fetch(new URL(path, url))).status).to.equal(404);
    child.kill();
    await once(child, 'exit');
  });

  it('exits 0 on SIGTERM, and leaves no process', async () => {
    server.child.kill('SIGTERM');
    expect((await once(server.child, 'close'))[0]).to.equal(0);
    expect(running()).to.deep.equal([]);
  });
});

describe('class2mcp dev, on a project that starts out broken', () => {
  let app, server, said, save, running;
  const helper = `import { spawn } from 'node:child_process';
    appendFileSync('pids.log', spawn(process.execPath, ['-e', 'setTimeout(() => {}, 100000)']).pid + '\\n');`;
  before(async () => {
    const files = { 'src/shop.ts': shop("'v1'", 'find( {'), 'class2mcp.config.json': { legacySessions: true } };
    ({ app, server, said, save, running } = await dev(files));
  });

  it('says why, answers 503, and serves once it is mended', async () => {
    expect(server.stderr).to.match(/src\/shop\.ts:\d+/);
    expect((await fetch(server.url, { method: 'POST' })).status).to.equal(503);
    await said(/Loaded/, () => app.write({ 'src/shop.ts': shop("'v1'") }));
  });

  it("carries a 2025 client's session into the next version", async () => {
    const { call, heard } = await listening(server.url, LEGACY);
    await save({ 'src/shop.ts': shop("'v2'", '', helper) });
    await until(() => heard.includes('tools'), 'the notice');
    expect(text(await call('shop_find'))).to.equal('v2');
  });

  it('leaves no process when it is killed, not even one that the project started', async () => {
    expect(running().length).to.be.at.least(2);
    server.child.kill('SIGKILL');
    await once(server.child, 'close');
    await until(() => running().length === 0, 'the processes to end');
  });
});
