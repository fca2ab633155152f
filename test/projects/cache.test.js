import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { command, project } from '../support/project.js';

/** Sets the variables in `env.json`, and tells each start of the compiler. */
const SPY = `Object.assign(process.env, require('./env.json'));
const processes = require('node:child_process');
const { spawn } = processes;
processes.spawn = (...args) => (console.error('compiler started'), spawn(...args));
require('node:module').syncBuiltinESMExports();`;

const service = (description) => `import { McpTool } from '@class2mcp/core';
import type { Size } from 'sizes';
import type {} from 'later';
import type { Colour } from './colour';
import type { Unit } from '@unit';
export class Shop {
  /** ${description} */
  @McpTool({ title: process.env.TITLE })
  order(size: Size, colour: Colour, unit: Unit, note: Note): string { return process.env.TITLE ?? ''; }
  /** Only with the plugin's leave. */
  audit(days: ('sat' | 'fri')[]): number { return days.length; }
  @McpTool() plan(days: ('fri' | 'sat')[]): number { return days.length; }
}`;
const plugin = (suffix) => `export default {
  parseDescription: ({ name, doc }: any) => name === 'audit' && process.env.AUDIT ? { exposed: true, title: doc.description } :
    name === 'plan' ? { description: 'Plans${suffix}.' } : undefined };`;
const config = (name) => `export default { scan: ['src'], plugins: { own: './plugin.ts' }, name: '${name}',
  tools: { 'Shop.plan': { title: '${name}' } } };`;
const tsconfig = (unit) => ({
  compilerOptions: {
    strict: true,
    module: 'commonjs',
    experimentalDecorators: true,
    types: [],
    paths: { '@unit': [unit] },
  },
});
const types = (name, text) => ({
  [`node_modules/${name}/package.json`]: { name, version: '1.0.0', types: 'index.d.ts' },
  [`node_modules/${name}/index.d.ts`]: text,
});

const shop = () =>
  project(
    {
      'spy.cjs': SPY,
      'env.json': { TITLE: 'a-value-from-the-environment' },
      'class2mcp.config.ts': config('one'),
      'plugin.ts': plugin(''),
      'base.json': tsconfig('./units/metric.ts'),
      'tsconfig.json': { extends: './base.json', include: ['src'] },
      'units/metric.ts': `export type Unit = 'cm';`,
      'units/imperial.ts': `export type Unit = 'in';`,
      'src/shop.ts': service('Orders one.'),
      'src/colour/index.ts': `export type Colour = 'red';`,
      'src/note.d.ts': 'interface Note { text: string }',
      ...types('sizes', `export type Size = 'S';`),
      'node_modules/sizes/other.d.ts': `export type Size = 'XL';`,
    },
    { manifest: { type: 'commonjs' } },
  );

/** Each changes what is listed. */
const EDITS = {
  'a source, to the same length': { 'src/shop.ts': service('Orders two.') },
  'a new source': { 'src/till.ts': 'export class Till { /** @mcpTool */ open(): void {} }' },
  'a new declaration that merges': { 'src/more.d.ts': 'interface Note { urgent: boolean }' },
  'a new file that hides a folder': { 'src/colour.ts': `export type Colour = 'blue';` },
  "a package's manifest": { 'node_modules/sizes/package.json': { name: 'sizes', types: 'other.d.ts' } },
  'a package that was missing': types('later', 'declare global { interface Note { due: number } } export {};'),
  'an extended tsconfig': { 'base.json': tsconfig('./units/imperial.ts') },
  'the config': { 'class2mcp.config.ts': config('two') },
  'a plugin': { 'plugin.ts': plugin(' ahead') },
  'what a decorator and a plugin read from the environment': { 'env.json': { TITLE: 'Other', AUDIT: '1' } },
};

async function run(app, ...args) {
  const { code, stdout, stderr } = await app.node('-r', './spy.cjs', command, ...args);
  expect(code, stderr).to.equal(0);
  return { said: stdout + stderr.replaceAll('compiler started\n', ''), compiled: stderr.includes('compiler started') };
}
const list = (app, ...flags) => run(app, 'list', '--json', ...flags);
const folderOf = (app) => join(app.dir, 'node_modules/.cache/class2mcp');
const filesOf = (app) => readdirSync(folderOf(app)).map((name) => join(folderOf(app), name));

describe('the cache', () => {
  it('lists as a cold start does after each of a sequence of edits', async function () {
    this.timeout(400_000);
    const app = shop();
    const names = Object.keys(EDITS);
    const [order] = fc.sample(fc.shuffledSubarray(names, { minLength: names.length }), { seed: 20, numRuns: 1 });
    let before = await list(app);
    for (const name of order) {
      app.write(EDITS[name]);
      const [cached, cold] = await Promise.all([list(app), list(app, '--no-cache')]);
      expect(cached.said, name).to.equal(cold.said).and.not.equal(before.said);
      expect(await list(app), name).to.deep.equal({ said: cold.said, compiled: false });
      before = cold;
    }
  });

  it('sees the declarations that the config imports, when other files are scanned than last time', async () => {
    const app = shop();
    app.write({
      'class2mcp.config.ts': `import './due'; ${config('one')}`,
      'due.ts': 'declare global { interface Note { due: number } } export {};',
      ...EDITS['a new source'],
    });
    await list(app, 'src/shop.ts');
    expect((await list(app)).said).to.include('"due"');
  });

  describe('of one project', () => {
    let app, first;
    before(async () => (first = await list((app = shop()))));

    it("is its owner's alone, and holds nothing from the environment", () => {
      const [file] = filesOf(app);
      expect(first.said).to.include('a-value-from-the-environment');
      expect([statSync(file).mode & 0o777, statSync(folderOf(app)).mode & 0o777]).to.deep.equal([0o600, 0o700]);
      expect(readFileSync(file, 'latin1')).to.include('Orders one.').and.not.include('a-value-from-the-environment');
    });

    it('serves a call with no compiler, and outlasts a file that no compiler reads', async () => {
      app.write({ 'server.log': 'started' });
      const answer = await run(app, 'call', 'shop_plan', '--args', '{"days":["fri"]}');
      expect(answer.said).to.match(/\b1\b/);
      expect(answer.compiled).to.equal(false);
    });

    it("notices an edit to an installed package's declarations", async () => {
      app.write(types('sizes', `export type Size = 'M';`));
      expect((first = await list(app)).said).to.include('"M"');
    });

    it('is not trusted by build or check', async () => {
      const runs = await Promise.all([run(app, 'check'), run(app, 'build', '--out', 'out/catalog.ts')]);
      expect(runs.map(({ compiled }) => compiled)).to.deep.equal([true, true]);
    });

    it('is ignored when it is damaged, or when others may write it', async () => {
      await list(app);
      const [file] = filesOf(app);
      writeFileSync(file, readFileSync(file, 'latin1').replaceAll('Orders one.', 'Orders six.'), 'latin1');
      expect(await list(app)).to.deep.equal({ said: first.said, compiled: true });
      chmodSync(file, 0o666);
      expect(await list(app)).to.deep.equal({ said: first.said, compiled: true });
    });

    it('keeps at most eight files, when several processes write at once too', async () => {
      for (const file of filesOf(app)) rmSync(file);
      for (let n = 0; n < 12; n++) writeFileSync(join(folderOf(app), `old-${n}`), '');
      const runs = await Promise.all([list(app), list(app)]);
      expect(runs.map(({ said }) => said)).to.deep.equal([first.said, first.said]);
      expect(await list(app)).to.deep.equal({ said: first.said, compiled: false });
      expect(filesOf(app).length).to.be.at.most(8);
    });

    it('is done without where it cannot be written, and is not written with --no-cache', async () => {
      rmSync(folderOf(app), { recursive: true });
      writeFileSync(folderOf(app), 'in the way');
      expect((await list(app)).said).to.equal(first.said);
      rmSync(folderOf(app));
      mkdirSync(folderOf(app));
      await list(app, '--no-cache');
      expect(filesOf(app)).to.deep.equal([]);
    });
  });
});
