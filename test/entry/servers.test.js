import { expect } from 'chai';
import { projectOn, valueOf } from '../routes/applications.js';
import { connectHttp, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { command, project, root } from '../support/project.js';
import { join } from 'node:path';
import { ended, takenPort } from './support.js';

const config = (more = '') =>
  `export default { scan: ['src'], expose: 'routes', routes: { entry: 'src/main.ts', ${more} } };`;

const pots = (answer = 3) => `import 'reflect-metadata';
import { Get, JsonController, Post } from 'routing-controllers';
@JsonController('/pots') export class PotsController {
  @Get() count() { return { pots: ${answer} }; }
  @Post('/crack') crack() { setTimeout(() => { throw new Error('late crack'); }); return {}; }
  @Post() async fire() { console.error('firing'); await new Promise((done) => setTimeout(done, 500)); return { open: !process.env.CLOSED }; }
}`;

const IMPORTS = `import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { PotsController } from './pots.js';
import { createExpressServer, createKoaServer } from 'routing-controllers';
const options = { routePrefix: '/api', controllers: [PotsController] };
const gauges = () => createServer((_, response) => response.end('gauges'));
`;

const kiln = (main, more) =>
  project(
    { 'class2mcp.config.mjs': config(more), 'src/pots.ts': pots(), 'src/main.ts': IMPORTS + main },
    { under: join(root, 'examples/routing-controllers') },
  );

describe("an entry's servers", () => {
  let ports;
  before(async () => (ports = [await takenPort(), await takenPort(), await takenPort()]));
  const count = async (app) => JSON.parse(await app.succeed(app.cli('call', 'pots_count')));

  it('takes the Koa one that has the routes, between two for metrics, in a module that never ends', async () => {
    const app = kiln(`gauges().listen(${ports[0]}, '127.0.0.1');
await sleep(300);
createKoaServer(options).listen({ port: ${ports[1]}, host: '127.0.0.1' });
await sleep(3000);
gauges().listen(${ports[2]}, '127.0.0.1', () => console.error('late gauges'));
await new Promise(() => setInterval(() => {}, 1000));`);
    const server = await app.stdio([command, 'serve']);
    await until(() => server.stderr().includes('late gauges'), server.stderr);
    expect(valueOf(await server.call('pots_count'))).to.deep.equal({ pots: 3 });
  });

  it('asks for routes.port where it cannot tell, and obeys it', async () => {
    const app = kiln(`const hidden = createExpressServer(options);
gauges().listen(${ports[0]}, '127.0.0.1');
createServer((request, response) => hidden(request, response)).listen('${ports[1]}', '127.0.0.1');`);
    await app.fails(['call', 'pots_count'], new RegExp(`${ports[0]}, ${ports[1]}.*entry-ambiguous`));
    app.write({ 'class2mcp.config.mjs': config(`port: ${ports[2]}`) });
    await app.fails(['call', 'pots_count'], /entry-wrong-port/);
    app.write({ 'class2mcp.config.mjs': config(`port: ${ports[1]}, prefix: '/api'`) });
    expect(await count(app)).to.deep.equal({ pots: 3 });
  });

  it('serves a controller of the entry itself, which is still awaiting', async () => {
    const main = `${pots(5)}\nimport { createExpressServer } from 'routing-controllers';
createExpressServer({ controllers: [PotsController] }).listen(${ports[0]}, '127.0.0.1');\nawait new Promise(() => {});`;
    const app = kiln('');
    app.write({ 'src/pots.ts': 'export {};', 'src/main.ts': main });
    expect(await count(app)).to.deep.equal({ pots: 5 });
  });

  it("passes SIGTERM to the entry's own listener after the calls, and lets it close its server", async () => {
    const server = await kiln(`const server = createExpressServer(options).listen(${ports[0]}, '127.0.0.1');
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

  it('reloads under dev, and says there too when the entry ends', async () => {
    const app = kiln(`createExpressServer(options).listen(${ports[0]}, '127.0.0.1');`, 'mount: true');
    const server = await app.listen(command, 'dev', '--port', '0');
    const counted = async () => text(await (await connectHttp(server.url)).call('pots_count'));
    expect(await counted()).to.include('3');
    app.write({ 'src/pots.ts': pots(4) });
    await until(
      () => server.stderr.includes('Reloaded'),
      () => server.stderr,
    );
    expect(await counted()).to.include('4');
    app.write({ 'src/main.ts': 'export {};' });
    await until(
      () => server.stderr.includes('entry-ended'),
      () => server.stderr,
    );
    server.child.kill('SIGTERM');
    await ended(server);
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
