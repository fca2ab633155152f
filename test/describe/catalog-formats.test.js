// Never build these fixtures again: they stand for the catalogs that users have stored.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { build } from 'esbuild';
import { filesOf, valueOf } from '../routes/applications.js';
import { text } from '../support/clients.js';
import { onCleanup } from '../support/lifetime.js';
import { command, project, projectAt, root } from '../support/project.js';

const fixture = (format) => join(import.meta.dirname, 'fixtures', `catalog-format-${format}`);
const listed = (format) => JSON.parse(readFileSync(join(fixture(format), 'list.json'), 'utf8')).tools;

const MAIN = `import { createMcpApp } from '@class2mcp/core';
import catalog from './catalog.js';
await (await createMcpApp({ catalog, ...JSON.parse(process.argv[2]) })).serveStdio();`;

/** Bundles a fixture into one file, in a folder where no package is installed. */
async function bundle(format) {
  const alone = mkdtempSync(join(tmpdir(), 'bundle-'));
  onCleanup(() => rmSync(alone, { recursive: true }));
  const { metafile } = await build({
    stdin: { contents: MAIN, resolveDir: fixture(format) },
    tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
    outfile: join(alone, 'server.mjs'),
    bundle: true,
    platform: 'node',
    format: 'esm',
    metafile: true,
    banner: { js: `import { createRequire as __r } from 'node:module'; const require = __r(import.meta.url);` },
  });
  expect(Object.keys(metafile.inputs).filter((path) => /\/typescript\/|parsers-/.test(path))).to.deep.equal([]);
  return projectAt(alone);
}

const serverWith = (options) => ['server.mjs', JSON.stringify(options)];

describe('a bundled catalog of format 1', () => {
  let app;
  before(async () => (app = await bundle(1)));

  it('lists what it did', async () => {
    const { tools } = await app.stdio(serverWith({ textCopy: true }));
    expect(Object.values(tools)).to.deep.equal(listed(1));
  });

  it('is refused beside the options that it cannot have been built with', async () => {
    const newer = { tools: { 'Shop.place': { scopes: ['a'] } }, ignoreDecorators: ['A'], headerArguments: ['x-a'] };
    const { code, stderr } = await app.node(...serverWith({ textCopy: true, ...newer }));
    expect(code).to.equal(1);
    for (const key of Object.keys(newer)) expect(stderr).to.match(new RegExp(`"${key}".*\\[fixed-option]`));
  });
});

describe('a catalog of format 1 with routes', () => {
  it('lists what it did, and calls them through their guards', async () => {
    const config = `import { Module } from '@nestjs/common';
      import { NestFactory } from '@nestjs/core';
      import catalog from './catalog.js';
      import { Pets } from './pets.js';
      class Root {}
      Module({ controllers: [Pets] })(Root);
      export default { catalog, routes: { app: () => NestFactory.create(Root, { logger: false }) } };`;
    const files = Object.entries({ ...filesOf(fixture('1-routes')), 'config.ts': config });
    const app = project(Object.fromEntries(files.map(([name, content]) => [`src/${name}`, content])), {
      under: join(root, 'test/routes/inputs'),
      manifest: { type: 'commonjs' },
    });
    const { tools, call } = await app.stdio([command, 'serve', '--config', 'src/config.ts']);
    expect(Object.values(tools)).to.deep.equal(listed('1-routes'));
    const found = { name: 'a b', tags: ['x', 'y'] };
    expect(valueOf(await call('pets_one', found))).to.deep.equal(found);
    expect(valueOf(await call('pets_add', { shelf: 2, name: 'Rex' }))).to.deep.equal({ shelf: 2, name: 'Rex' });
    expect(text(await call('pets_secret'))).to.match(/^HTTP 403/);
    expect(text(await call('pets_one', { name: 'all' }))).to.match(/another route/);
  });
});

describe('a bundled catalog of format 2', () => {
  it("serves all that it did, through its plugin's runtime", async () => {
    const { tools, call } = await (await bundle(2)).stdio(serverWith({ routes: { app: { desks: true } } }));
    expect(Object.values(tools)).to.deep.equal(listed(2));
    expect(text(await call('jars_one', { id: 3, lid: 'tin', 'x-tag': 'new' }))).to.equal('/v2/jars/3?lid=tin new');
    expect(text(await call('pantry_count', { shelf: 'top' }))).to.equal('Ann sees 7');
    expect(text(await call('pantry_count', { shelf: 'bottom' }))).to.equal('Nothing is kept there.');
    expect(text(await call('pantry_empty'))).to.match(/confirm/i);
  });
});
