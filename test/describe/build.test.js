import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { build } from 'esbuild';
import { text } from '../support/clients.js';
import { onCleanup } from '../support/lifetime.js';
import { project, projectAt, root } from '../support/project.js';

const WORDING = 'Pays `${now}` \\ </script> \u2028 "all".';
const bank = `import { McpTool } from '@class2mcp/core';
import { Exclude, Type } from 'class-transformer';
import { IsIBAN } from 'class-validator';
import { Service } from 'typedi';
class Payee { @IsIBAN() iban!: string; }
class Batch { @Type(() => Payee) payees!: Payee[]; }
export class Receipt { paid = true; @Exclude() pin = '1234'; }
@Service() export class Ledger { readonly receipt = new Receipt(); }
@Service() export default class Bank {
  constructor(private readonly ledger: Ledger) {}
  @McpTool({ description: ${JSON.stringify(WORDING)} }) pay(batch: Batch): Receipt { return this.ledger.receipt; }
}`;
const main = (options) => `import { createMcpApp } from '@class2mcp/core';
import catalog from './catalog.js';
await (await createMcpApp({ catalog, ${options} })).serveStdio();`;
const BUILD = ['build', 'src/bank.ts', '--out', 'src/catalog.ts'];

describe('a built catalog', () => {
  let app, module;
  const read = (file) => readFileSync(join(app.dir, file), 'utf8');
  before(async () => {
    app = project({
      'src/bank.ts': bank,
      'class2mcp.config.json': { limits: { maxDepth: 9 }, exclude: [], name: 'bank' },
      'src/main.ts': main(`limits: { maxDepth: 9 }, expose: 'marked'`),
      'src/forgetful.ts': main(`naming: 'method'`),
    });
    await app.succeed(app.cli(...BUILD));
    module = read('src/catalog.ts');
    await app.tsc();
  });

  it('is the same wherever it is built', async () => {
    const other = project({ 'src/bank.ts': bank, 'class2mcp.config.json': read('class2mcp.config.json') });
    other.write({ 'src/catalog.ts': module.replaceAll('\n', '\r\n') });
    await other.succeed(other.cli(...BUILD, '--check'));
    await other.succeed(other.cli('build', join(other.dir, 'src/bank.ts'), '--out', './src/catalog.ts', '--check'));
    other.write({ 'src/bank.ts': bank.replace('Pays', 'Sends') });
    await other.fails([...BUILD, '--check'], /src\/catalog\.ts\n.*stale/);
  });

  it('serves what the source does from one minified file, with nothing beside it', async () => {
    const alone = mkdtempSync(join(tmpdir(), 'bundle-'));
    onCleanup(() => rmSync(alone, { recursive: true }));
    const { metafile } = await build({
      absWorkingDir: app.dir,
      entryPoints: ['dist/main.js'],
      outfile: join(alone, 'server.mjs'),
      bundle: true,
      minify: true,
      platform: 'node',
      format: 'esm',
      metafile: true,
      banner: { js: `import { createRequire as r } from 'node:module'; const require = r(import.meta.url);` },
    });
    expect(Object.keys(metafile.inputs).filter((path) => /\/typescript\/|parsers-/.test(path))).to.deep.equal([]);
    const { client, tools, call } = await projectAt(alone).stdio(['server.mjs']);
    expect(client.getServerVersion()).to.include({ name: 'bank', version: '1.2.3' });
    expect(Object.values(tools)).to.deep.equal((await app.list()).tools);
    expect(tools.bank_pay.description).to.equal(WORDING);
    const pay = (iban) => call('bank_pay', { payees: [{ iban }] });
    expect((await pay('GB82WEST12345698765432')).structuredContent).to.deep.equal({ paid: true });
    expect(text(await pay('GB00WEST12345698765432'))).to.match(/iban/i);
  });

  it('refuses a start that loses a configured option, or changes a fixed one', async () => {
    const { stderr } = await app.node('dist/forgetful.js');
    expect(stderr).to.match(/"naming" differs.*\[fixed-option]/);
    expect(stderr).to.match(/The config set "limits".*\[missing-option]/);
  });

  const tampered = async (file, from, to) => {
    const original = read(file);
    expect(original).to.include(from);
    app.write({ [file]: original.replace(from, to) });
    const { stderr } = await app.node('dist/main.js');
    app.write({ [file]: original });
    return stderr;
  };

  it('refuses classes that have changed since', async () => {
    expect(await tampered('dist/bank.js', 'pay(batch)', 'pay(from, batch)')).to.match(/Bank\n.*\[stale-catalog]/);
    expect(await tampered('dist/bank.js', 'McpTool({', 'McpTool({ name: "x",')).to.match(/Bank\n.*\[stale-catalog]/);
    const hinted = await tampered('dist/bank.js', 'McpTool({', 'McpTool({ readOnlyHint: true,');
    expect(hinted).to.match(/Bank\n.*\[stale-catalog]/);
  });

  it('refuses a newer format', async () => {
    expect(await tampered('dist/catalog.js', 'format: 2', 'format: 3')).to.match(/format 3, which is newer/);
  });

  it('never replaces a file that it did not write', async () => {
    await app.fails(['build', 'src', '--out', 'src/bank.ts'], /would be lost/);
    expect(read('src/bank.ts')).to.equal(bank);
  });
});

describe('a catalog of files that import each other', () => {
  let app;
  before(async () => {
    app = project({
      // These two load only if line.ts is imported first.
      'src/part.ts': `import { Line } from './line.js';
export class Part { sku?: string; static line(): unknown { return new Line(); } }`,
      'src/line.ts': `import { Part } from './part.js';\nexport class Line extends Part {}`,
      'src/shop.ts': `import { ToolScan } from '@class2mcp/core';
import './line.js';
import type { Part } from './part.js';
@ToolScan({ exclude: ['wipe'] }) export class Shop { add(part: Part): string { return part.constructor.name; } wipe() {} }`,
      'src/main.ts': main(''),
    });
    await app.succeed(app.cli('build', 'src', '--out', 'src/catalog.ts'));
    await app.tsc();
  });

  it('imports them in the order that worked from source', async () => {
    expect(text(await (await app.stdio(['dist/main.js'])).call('shop_add', {}))).to.equal('Part');
  });

  it("is stale once @ToolScan's globs have changed", async () => {
    app.write({ 'dist/shop.js': readFileSync(join(app.dir, 'dist/shop.js'), 'utf8').replace("'wipe'", "'add'") });
    expect((await app.node('dist/main.js')).stderr).to.match(/Shop\n.*\[stale-catalog]/);
  });
});

describe('a class of another workspace package', () => {
  let top, api;
  before(async () => {
    top = project({});
    const tsconfig = JSON.parse(readFileSync(join(top.dir, 'tsconfig.json'), 'utf8'));
    tsconfig.compilerOptions.declaration = true;
    top.write({
      'lib/package.json': { name: 'lib', type: 'module', exports: './dist/index.js' },
      'lib/tsconfig.json': tsconfig,
      'lib/src/index.ts': `export * from './notes.js';`,
      'lib/src/notes.ts': `export class Note { text = ''; }
export class Notes {
  /** @mcpTool */
  save(note: Note): boolean { return note instanceof Note; }
}`,
      'api/package.json': { name: 'api', type: 'module', dependencies: { lib: '*' } },
      'api/tsconfig.json': tsconfig,
      'api/src/main.ts': main(''),
      'node_modules/.keep': '',
    });
    symlinkSync(join(top.dir, 'lib'), join(top.dir, 'node_modules/lib'), 'junction');
    api = top.at('api');
    await top.at('lib').tsc();
  });

  it("is given that package's own copy of its DTO", async () => {
    api.write({ 'services.js': `import { Notes } from 'lib';\nexport default { services: [Notes] };` });
    expect(await api.succeed(api.cli('call', 'notes_save', '--config', 'services.js'))).to.equal('true\n');
  });

  it("is imported by the package's name in a catalog", async () => {
    await top.succeed(top.cli('build', 'lib/src', '--out', 'api/src/catalog.ts'));
    await api.tsc();
    expect(text(await (await api.stdio(['dist/main.js'])).call('notes_save', {}))).to.equal('true');
  });
});

describe('a catalog of format 1', () => {
  // Never build this fixture again: it stands for the catalogs that users have stored.
  it('opens, and serves all that it did', async () => {
    const app = project({ 'src/main.ts': main('textCopy: true') });
    const fixture = join(root, 'test/describe/fixtures/catalog-format-1');
    cpSync(fixture, join(app.dir, 'src'), { recursive: true });
    await app.tsc();
    const { client, tools, call } = await app.stdio(['dist/main.js']);
    const stored = JSON.parse(readFileSync(join(fixture, 'list.json'), 'utf8'));
    expect(Object.values(tools)).to.deep.equal(stored.tools);
    expect((await client.listPrompts()).prompts).to.deep.equal(stored.prompts);
    expect((await client.listResourceTemplates()).resourceTemplates).to.deep.equal(stored.resourceTemplates);

    const lines = [{ count: 2, at: '2026-01-01T00:00:00Z' }];
    expect((await call('shop_place', { lines })).structuredContent).to.deep.equal({ total: '2', tags: ['2026'] });
    expect((await call('shop_place', { lines: [{ ...lines[0], count: 0 }] })).isError).to.equal(true);
    expect(text(await call('shop_walk', { tree: { name: 'a', children: [] }, pair: [1, 'b'] }))).to.equal('a,1,b,0');
    expect((await client.readResource({ uri: 'shop://orders/4' })).contents[0].text).to.equal('Order 5');
    const ref = { type: 'ref/prompt', name: 'shop_thank' };
    const { completion } = await client.complete({ ref, argument: { name: 'who', value: 'A' } });
    expect(completion.values).to.deep.equal(['Ann']);
  });
});
