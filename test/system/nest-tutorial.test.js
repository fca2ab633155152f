import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect } from 'chai';
import { visitor } from '../login/support/visitor.js';
import { freshClone, outside, QUIET } from '../packaging/outside.js';
import { bearer, valueOf } from '../routes/applications.js';
import { connectHttp, text } from '../support/clients.js';
import { root } from '../support/project.js';
import { tutorial } from './tutorial.js';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The Nest example as its owner had it before class2mcp: no config, and none of our packages. */
async function existingApplication() {
  const example = join(root, 'examples/nest');
  const manifest = JSON.parse(readFileSync(join(example, 'package.json'), 'utf8'));
  const dependencies = Object.entries(manifest.dependencies).filter(([name]) => !name.startsWith('@class2mcp/'));
  const app = outside({ 'package.json': { ...manifest, dependencies: Object.fromEntries(dependencies) } });
  for (const name of ['src', 'tsconfig.json', 'nest-cli.json'])
    cpSync(join(example, name), join(app.dir, name), { recursive: true });
  await app.succeed(app.exec('npm', ['install', ...QUIET]));
  return app;
}

describe('the Nest tutorial, followed as it is written', function () {
  this.timeout(900_000);
  this.bail(true);
  let app, steps;
  before(async () => {
    const [clone, port] = [await freshClone(), await freePort()];
    app = await existingApplication();
    steps = tutorial('nest', { dir: app.dir, clone, port });
  });

  it('installs, and writes a config', () => steps.runs());
  it('calls an open route', () => steps.runs());
  it('is refused by a guard', () => steps.runs(1));

  it('serves a client that has signed in', async () => {
    const { blocks, follow, next, page } = steps;
    app.write({ 'class2mcp.config.mjs': next('js') });
    await follow();
    const [{ url }] = Object.values(JSON.parse(next('json')).mcpServers);
    expect((await fetch(url, { method: 'POST' })).status).to.equal(401);

    const [, email, password] = /account is `(.+?)` with the password\s`(.+?)`/.exec(page);
    const person = await visitor(url);
    const { back } = await (await person.page()).submit({ email, password });
    const { call } = await connectHttp(url, { headers: bearer((await person.redeem(back.get('code'))).access_token) });
    expect(valueOf(await call('users_me'))).to.deep.equal(JSON.parse(next('json')));
    expect(text(await call('users_create', { login: 'new', email: 'new@example.com' }))).to.match(/^HTTP 403/);
    expect(blocks).to.deep.equal([]);
  });
});
