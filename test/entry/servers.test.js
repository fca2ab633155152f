import { expect } from 'chai';
import { projectOn, valueOf } from '../routes/applications.js';
import { connectHttp } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { command, project } from '../support/project.js';
import { config, countPots, kiln, pots } from './kiln.js';
import { ended, takenPort } from './support.js';

describe("an entry's servers", () => {
  let port;
  before(async () => (port = await takenPort()));

  it('serves a controller of the entry itself, which is still awaiting', async () => {
    const main = `${pots(5)}\nimport { createExpressServer } from 'routing-controllers';
createExpressServer({ controllers: [PotsController] }).listen(${port}, '127.0.0.1');\nawait new Promise(() => {});`;
    const app = kiln('');
    app.write({ 'src/pots.ts': 'export {};', 'src/main.ts': main });
    expect(await countPots(app)).to.deep.equal({ pots: 5 });
  });

  it("passes SIGTERM to the entry's own listener after the calls, and lets it close its server", async () => {
    const server = await kiln(`const server = createExpressServer(options).listen(${port}, '127.0.0.1');
const timer = setInterval(() => {}, 1000);
process.once('SIGTERM', () => {
  process.env.CLOSED = '1';
  server.close((error: unknown) => (console.error('closed with', error), clearInterval(timer), (process.exitCode = 7)));
});`).http();
    const answer = (await connectHttp(server.url)).call('pots_fire');
    await until(() => server.stderr.includes('firing'), 'the call to start');
    server.child.kill('SIGTERM');
    expect(valueOf(await answer)).to.deep.equal({ open: true });
    await ended(server);
    expect([server.child.exitCode, server.stderr.includes('closed with undefined')]).to.deep.equal([7, true]);
  });

  it('answers a request that comes while it is still starting to mount, warns beyond loopback, and outlives a stray error', async () => {
    const app = kiln(
      `const server = createExpressServer(options).listen(0, () => console.error('http://127.0.0.1:' + server.address().port + '/mcp'));`,
    );
    const server = await app.listen(command, 'serve', '--mount');
    const { call } = await connectHttp(server.url);
    await call('pots_crack');
    await until(
      () => /"stray-error".*late crack/.test(server.stderr),
      () => server.stderr,
    );
    expect(valueOf(await call('pots_count'))).to.deep.equal({ pots: 3 });
    expect(server.stderr).to.include('public-without-auth');
  });
});

describe('a bad entry', () => {
  let app;
  before(() => {
    const door = `export class Door { /** @mcpTool */ greet(): string { return 'hello'; } }`;
    app = projectOn('nest', { 'class2mcp.config.mjs': config(), 'src/door.ts': door });
  });
  const brokenProvider = `import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
@Module({ providers: [{ provide: 'pool', useFactory() { throw new Error('no pool'); } }] }) class Root {}
void NestFactory.create(Root).then((app) => app.listen(0, '127.0.0.1'));`;

  for (const [what, main, ...patterns] of [
    ['ends', 'export {};', /src\/main\.ts\n.*entry-ended/],
    ['throws', `throw new Error('no ledger');`, /no ledger/],
    ['rejects later', `setTimeout(() => Promise.reject(new Error('no ledger')), 10);`, /no ledger\n.*main\.ts:1/],
    ['exits', 'setTimeout(() => process.exit(0), 10);', /process\.exit\(0\).*entry-exited/],
    ['forks', `import cluster from 'node:cluster';\nif (cluster.isPrimary) cluster.fork();`, /entry-forked/],
    ['has a provider that fails', brokenProvider, /no pool/, /entry-exited/],
    ['starts class2mcp itself', `void require('@class2mcp/core').createMcpApp();`, /would run that entry again/],
  ]) {
    it(`stops the start if it ${what}`, async () => {
      app.write({ 'src/main.ts': main });
      expect(await app.fails(['serve'], ...patterns)).not.to.include('load-unfinished');
    });
  }

  it('stops the start if it never listens', async () => {
    app.write({ 'src/main.ts': 'const { now } = Date;\nsetInterval(() => (Date.now = () => now() + 61_000), 200);' });
    await app.fails(['serve'], /60 s.*entry-timeout/);
  });
  it('is not run by list, check or build', async () => {
    app.write({ 'src/main.ts': 'process.exit(3);' });
    for (const args of [['list'], ['check'], ['build', '--out', 'catalog.ts']]) await app.succeed(app.cli(...args));
  });
  it('is refused if it is missing, or not the only way to the application', async () => {
    for (const [routes, flags, pattern] of [
      [{ entry: 'src/mian.ts' }, [], /mian\.ts\n.*entry-not-found/],
      [{ entry: 'src/main.ts', url: `http://127.0.0.1:${await takenPort()}` }, [], /both `entry` and `url`/],
      [undefined, ['--mount'], /--mount need `routes.entry`/],
    ]) {
      app.write({ 'other.json': { scan: ['src'], routes } });
      await app.fails(['serve', '--config', 'other.json', ...flags], pattern);
    }
    expect((await app.cli('serve', '--mount', '--port', '0')).code).to.equal(2);
  });
});

describe('--cwd', () => {
  it('is suggested when an import fails outside the project, and mends that', async () => {
    const app = project({
      'shop/package.json': { name: 'shop', type: 'module' },
      'shop/greeting.txt': 'hello',
      'shop/src/door.ts': `import { readFileSync } from 'node:fs';
const greeting = readFileSync('greeting.txt', 'utf8');
export class Door { /** @mcpTool */ greet(): string { return greeting; } }`,
    });
    await app.fails(['call', 'door_greet', 'shop/src'], /ENOENT/, /add --cwd ".*shop"/);
    expect(await app.succeed(app.cli('call', 'door_greet', 'src', '--cwd', 'shop'))).to.equal('hello\n');
    expect((await app.cli('list', '--cwd', 'nowhere')).code).to.equal(2);
  });
});
