import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { bearer, projectOn, valueOf } from '../routes/applications.js';
import { connectHttp, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { command, project, root } from '../support/project.js';
import { ended, takenPort, withVariables } from './support.js';

const folder = join(import.meta.dirname, 'fixtures/bank/src');
const sources = Object.fromEntries(
  readdirSync(folder).map((name) => [`src/${name}`, readFileSync(join(folder, name))]),
);
const config = (routes, top = '') => `${top}export default { scan: ['src'], expose: 'routes', routes: ${routes} };`;
const bank = (more) =>
  projectOn('nest', { ...sources, 'class2mcp.config.mjs': config(`{ entry: 'src/main.ts' }`), ...more });

const as = (url, rank) => connectHttp(url, { headers: bearer(rank) });
const said = async (url, rank, ...call) => text(await (await as(url, rank)).call(...call));

/** What holds however the application was started. */
function servesTheBank(start) {
  const running = {};
  before(async () => (running.server = await start()));
  const url = () => running.server.url;

  it("holds the guard of a factory's provider, and sends the result without the envelope", async () => {
    expect(await said(url(), 'guest', 'vault_open', { shelf: 1 })).to.match(/^HTTP 403/);
    const opened = await (await as(url(), 'warden')).call('vault_open', { shelf: 1 });
    expect(valueOf(opened)).to.deep.equal({ shelf: 1, at: '1970-01-01T00:00:00.000Z' });
  });
  it('gives each caller its own request-scoped provider', async () => {
    const ranks = ['guest', 'warden', 'clerk'];
    expect(await Promise.all(ranks.map((rank) => said(url(), rank, 'badge_read')))).to.deep.equal(ranks);
  });
  it("calls the container's own provider, initialised, through its interceptor", async () => {
    expect(await said(url(), 'guest', 'rates_read')).to.equal('loaded');
    expect(await said(url(), 'guest', 'rates_card')).to.equal('card ****');
  });
  return running;
}

function finishesCallsFirst(running) {
  it('finishes a call on SIGTERM, and then runs the shutdown hooks once', async () => {
    const { server } = running;
    const answer = (await as(server.url)).call('till_ring');
    await until(() => server.stderr.includes('ringing'), 'the call to start');
    server.child.kill('SIGTERM');
    expect(valueOf(await answer)).to.deep.equal({ data: true });
    await ended(server);
    expect(server.stderr.match(/till closed/g)).to.have.length(1);
  });
}

describe('a Nest application', () => {
  let app;
  before(() => (app = bank()));

  describe('from its entry, while another copy has its port', () => {
    let PORT;
    const running = servesTheBank(async () => {
      PORT = await takenPort();
      return app.listen(...withVariables({ PORT }), command, 'serve', '--port', '0');
    });
    it('runs before any scanned class, sees no command line, and goes on past listen', async () => {
      const { server } = running;
      const looked = valueOf(await (await as(server.url)).call('till_look'));
      expect(looked).to.deep.equal({ data: { branch: 'north', flags: [] } });
      expect(server.stderr).to.include(`ready on http://127.0.0.1:${PORT}`).and.include('scheduled jobs');
    });
    it('holds a request-scoped global guard, for a resource too', async () => {
      const { url } = running.server;
      expect(await said(url, undefined, 'rates_read')).to.match(/^HTTP 403/);
      const read = async (rank) => (await as(url, rank)).client.readResource({ uri: 'rates://today' });
      expect((await read('guest')).contents[0].text).to.equal('loaded');
      expect(await read().catch(String)).to.match(/403/);
    });
    it("treats a provider's errors as those of a direct call", async () => {
      const failing = (how) => said(running.server.url, 'guest', 'rates_fail', { how });
      expect(await failing('tool')).to.equal('No such rate.');
      expect(await failing('http')).to.match(/No such currency/);
      expect(await failing('bug')).not.to.match(/1234/);
    });
    finishesCallsFirst(running);
  });

  describe('mounted, on Fastify', () => {
    const running = servesTheBank(() =>
      app.listen(...withVariables({ PLATFORM: 'fastify' }), command, 'serve', '--mount'),
    );
    it('answers ahead of the middleware, and leaves the REST routes and stdout as they were', async () => {
      const { server } = running;
      expect(server.stderr).not.to.match(/saw \w+ \/mcp/);
      expect(server.stdout).to.include('ready on');
      expect((await fetch(new URL('/api/till', server.url), { headers: { v: '2' } })).status).to.equal(200);
    });
    it("does not answer a provider's route on the port", async () => {
      const [, path, ticket] = /saw POST (\S+provider\S+) (\S+)/.exec(running.server.stderr);
      const headers = { v: '2', 'x-class2mcp-ticket': ticket, ...bearer('warden') };
      expect((await fetch(new URL(path, running.server.url), { method: 'POST', headers })).status).to.equal(404);
    });
    finishesCallsFirst(running);
  });

  describe('from routes.app', () => {
    const running = servesTheBank(() => {
      app.write({ 'app.config.ts': config('{ app: createApp }', `import { createApp } from './src/app';\n`) });
      return app.listen(command, 'serve', '--port', '0', '--config', 'app.config.ts');
    });
    it('leaves global guards off a provider that has none of its own', async () => {
      expect(await said(running.server.url, undefined, 'rates_read')).to.equal('loaded');
    });
    finishesCallsFirst(running);
  });

  describe('from a built catalog, bundled and minified', () => {
    const running = servesTheBank(async () => {
      await app.succeed(app.cli('build', '--out', 'src/catalog.ts'));
      app.write({
        'src/mcp.ts': `import { createMcpApp } from '@class2mcp/core';
void createMcpApp({ catalog: () => import('./catalog.js'), routes: { entry: () => import('./main.js'), mount: true } });`,
      });
      await app.tsc();
      const elsewhere = project({}, { manifest: { type: 'commonjs' } });
      const optional = [
        '@nestjs/microservices',
        '@nestjs/websockets',
        '@fastify/static',
        '@fastify/view',
        '@fastify/multipart',
      ];
      const flags = ['--bundle', '--minify', '--platform=node', ...optional.map((name) => `--external:${name}`)];
      const out = `--outfile=${join(elsewhere.dir, 'mcp.js')}`;
      await app.succeed(app.exec(join(root, 'test/node_modules/.bin/esbuild'), ['dist/mcp.js', ...flags, out]));
      return elsewhere.listen(...withVariables({ BUNDLED: '1' }), 'mcp.js');
    });
    it('runs the entry before the catalog', async () => {
      expect(valueOf(await (await as(running.server.url)).call('till_look')).data.branch).to.equal('north');
    });
    finishesCallsFirst(running);
  });

  describe('is refused', () => {
    const refusal = async (options, before = '') => {
      app.write({
        'start.js': `(async () => { ${before}
  const { createMcpApp } = require('@class2mcp/core');
  await createMcpApp({ catalog: () => import('./dist/catalog.js'), ${options} });
})().catch((error) => console.log(error.message)).then(() => process.exit());`,
      });
      return app.succeed(app.node('start.js'));
    };
    it('once it is initialised, since its guards could no longer be given a route', async () => {
      const message = await refusal(
        'routes: { app }',
        `const app = await (await require('./dist/app').createApp()).init();`,
      );
      expect(message).to.match(/Vault\.open\n.*already been initialised.*\[provider-unreachable]/);
    });
    it('when only its URL is known', async () => {
      const message = await refusal(`routes: { url: 'http://127.0.0.1:${await takenPort()}' }`);
      expect(message).to.match(/Vault\.open\n.*no application in this process/);
    });
    it('with no routes, before anything runs', () => {
      app.write({ 'bare.config.json': { scan: ['src/bank.ts'] } });
      return app.fails(['list', '--config', 'bare.config.json'], /Vault\.open/, /skipped-guard/);
    });
    it("when it is mounted beyond loopback with a credential of the server's and no auth", async () => {
      const routes = `routes: { entry: 'dist/main.js', mount: true, headers: () => ({}) }`;
      expect(await refusal(routes, `process.env.HOST = '0.0.0.0';`)).to.match(/public-credential/);
    });
  });
});
