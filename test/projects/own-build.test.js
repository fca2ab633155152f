import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { project } from '../support/project.js';

const tool = (imports, expression) => `import { McpTool } from '@class2mcp/core';\n${imports}
export class Words { @McpTool({ name: 'say' }) say(): string { return String(${expression}); } }`;
const library = (name, code, types) => ({
  [`node_modules/${name}/package.json`]: { name, version: '1.0.0', main: 'index.js', types: 'index.d.ts' },
  [`node_modules/${name}/index.js`]: code,
  [`node_modules/${name}/index.d.ts`]: types,
});
const commonjs = { manifest: { type: 'commonjs' }, compilerOptions: { module: 'commonjs' } };
const say = async (app) => (await app.succeed(app.cli('call', 'say', 'src'))).trim();

describe('what runs under its own build', () => {
  it('gets the object that require gives from import * as, without esModuleInterop', async () => {
    const app = project(
      {
        ...library(
          'settings',
          `module.exports = new (class { #word = 'a'; get() { return this.#word; } })();`,
          'export function get(): string;',
        ),
        ...library('bare', `exports.default = 'b';`, 'declare const word: string; export default word;'),
        'src/words.ts': tool(
          `import * as settings from 'settings';\nimport word from 'bare';`,
          'settings.get() + word',
        ),
      },
      commonjs,
    );
    await app.tsc();
    const built = await app.succeed(app.node('-p', `new (require('./dist/words.js').Words)().say()`));
    expect([built.trim(), await say(app)]).to.deep.equal(['ab', 'ab']);
  });

  it('keeps its module format when a skipped test has import.meta', async () => {
    const app = project(
      {
        ...library('wordlist', `module.exports = Object.fromEntries([['first', 'a']]);`, 'export const first: string;'),
        'src/words.ts': tool(`import { first } from 'wordlist';`, 'first'),
        'src/tests/helper.ts': 'export const here = import.meta.url;',
        'src/words.spec.ts': 'await Promise.resolve();\nexport {};',
      },
      { manifest: { type: undefined }, compilerOptions: { module: 'preserve' } },
    );
    expect(await say(app)).to.equal('a');
  });

  it("awaits an imported function at the top of a CommonJS project's config", async () => {
    const files = {
      'src/words.ts': tool(`import { state } from './connect.js';`, 'state.word'),
      'src/connect.ts': `export const state = { word: '' };\nexport async function connect() { state.word = 'a'; }`,
      'class2mcp.config.ts': `import { connect } from './src/connect.js';\nawait connect();\nexport default {};`,
    };
    expect(await say(project(files, commonjs))).to.equal('a');
  });
});

describe('a scan', () => {
  let listed;
  before(async () => {
    const one = (name) => `export class ${name} { /** @mcpTool */ run(): void {} }`;
    const app = project({
      'src/a.ts': one('A'),
      'src/a/z.ts': one('Inner'),
      'src/a-b.ts': one('Dashed'),
      'shared/linked.ts': one('Linked'),
      'src/stray.ts': `import { McpTool } from '@class2mcp/core';
/** @mcpTool */ export function free(): void {}
/** @mcpTool */ export const arrow = () => 1;
export const literal = { /** @mcpTool */ member() {} };
export class Plain { @McpTool() size = 1; }
export interface Contract { /** @mcpTool */ fine(): void }`,
    });
    symlinkSync('../shared', join(app.dir, 'src/link'));
    symlinkSync('..', join(app.dir, 'src/a/loop'));
    listed = await app.cli('list', 'src', '--json');
  });

  it('goes folder by folder, follows links, and reads each file once', () => {
    expect(JSON.parse(listed.stdout).tools.map(({ name }) => name)).to.deep.equal([
      'inner_run',
      'dashed_run',
      'a_run',
      'linked_run',
    ]);
  });

  it('warns of each mark on something that cannot be a tool', () => {
    const places = [...listed.stderr.matchAll(/stray\.ts:(\d+):.*\n.*\[stray-mark\]/g)].map(([, line]) => Number(line));
    expect(places).to.deep.equal([2, 3, 4, 5]);
  });
});

describe('JSDoc', () => {
  let tools;
  before(async () => {
    const source = `export interface Label {
  /** @pattern ^[a-z]+ small letters first */ code: string;
  /** @pattern "^a b$" */ quoted: string;
  /** The day. @minDate 2020-01-01 too early */ day: Date;
  /** @ignore */ internal?: string;
}
export class Bins {
  /**
   * Adds.
   * @example size 5
   * @example add({ code: 'a' }, 5)
   * @mcpTool
   */
  add(label: Label, size: number): void {}
}`;
    const closed = `export class Plain { /** @mcpTool */ add(/** @pattern ^[a-z]+$ letters only */ a: string, /** @pattern a b */ b: string): void {} }`;
    const app = project(
      { 'src/bins.ts': source, 'src/plain.ts': closed },
      { manifest: { devDependencies: { tsoa: '*' } } },
    );
    ({ tools } = await app.list());
  });

  it("publishes a method's example, and leaves a parameter's to the parameter", () => {
    expect(tools[0].description).to.equal(`Adds.\n\nExample: add({ code: 'a' }, 5)`);
    expect(tools[0].inputSchema.properties.size.examples).to.deep.equal([5]);
  });

  it("reads tags as tsoa does in tsoa's projects", () => {
    const { properties } = tools[0].inputSchema.properties.label;
    expect(properties).to.have.keys('code', 'quoted', 'day');
    expect([properties.code.pattern, properties.quoted.pattern]).to.deep.equal(['^[a-z]+', '^a b$']);
    expect(properties.day.description).to.equal('The day.\n\nNot before 2020-01-01.');
  });

  it('elsewhere keeps a space in a pattern, unless the pattern has ended', () => {
    const { a, b } = tools[1].inputSchema.properties;
    expect([a.pattern, b.pattern]).to.deep.equal(['^[a-z]+$', 'a b']);
  });
});
