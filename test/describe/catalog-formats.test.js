// Never build these fixtures again: they stand for the catalogs that users have stored.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { build } from 'esbuild';
import { text } from '../support/clients.js';
import { onCleanup } from '../support/lifetime.js';
import { projectAt } from '../support/project.js';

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

describe('a bundled catalog of format 2', () => {
  it("serves all that it did, through its plugin's runtime", async () => {
    const { tools, call } = await (await bundle(2)).stdio(serverWith({ routes: { app: { desks: true } } }));
    expect(Object.values(tools)).to.deep.equal(listed(2));
    expect(text(await call('jars_one', { id: 3, lid: 'tin', 'x-tag': 'new' }))).to.equal('/v2/jars/3?lid=tin new');
    expect(text(await call('pantry_count', { shelf: 'top' }))).to.equal('Ann sees 7');
    expect(text(await call('pantry_count', { shelf: 'bottom' }))).to.equal('Nothing is kept there.');
    expect((await call('pantry_empty').catch((error) => ({ isError: Boolean(error) }))).isError).to.equal(true);
  });
});
