import { expect } from 'chai';
import { project } from '../../../test/support/project.js';

/** Runs `body` in a process of its own, with `source` open on the project, and gives what it returns. */
async function run(app, body) {
  app.write({
    'run.mjs': `import jsdoc from '@class2mcp/parsers-jsdoc';
const here = (path) => process.cwd() + '/' + path;
const source = jsdoc.openProject({ root: process.cwd(), run: 'source' });
const load = (path) => source.importFile(here(path));
const failure = (path) => load(path).then(() => 'loaded', (error) => error.stack);
console.log(JSON.stringify(await (async () => { ${body} })()));`,
  });
  return JSON.parse(await app.succeed(app.node('run.mjs')));
}

const FILES = {
  'src/lib/kinds.ts': `export enum Kind { A = 'a' }
export const enum Flag { On = 7 }
export interface Shape { n: number }
export class Store {}`,
  'src/lib/index.ts': `export * from './kinds';`,
  'src/data.json': { answer: 42 },
  'src/late.ts': `import { Kind } from '@lib/kinds';\nexport const late: string = Kind.A;`,
  'src/main.ts': `import 'reflect-metadata';
import { Flag, Kind, Shape } from '@lib/kinds';
import { Store } from './lib';
import { Store as Same } from './lib/kinds.js';
import { Store as Based } from 'src/lib/kinds';
import data, { answer } from './data.json';
const mark: MethodDecorator = () => {};
export class Service { @mark run(kind: Kind, shape: Shape, store: Store, nick: string | null) {} }
export const facts = {
  types: Reflect.getMetadata('design:paramtypes', Service.prototype, 'run').map((type: Function) => type.name),
  same: Store === Same && Store === Based, flag: Flag.On, json: [data.answer, answer], folder: __dirname.endsWith('src'),
};
export const later = async () => (await import('./late.js')).late;

export function fail(): never { throw new Error('here'); }`,
  'outside.config.ts': `import { Store } from './src/lib/index.js';\nexport default { name: await Promise.resolve(Store.name as string) };`,
  'plain.config.mjs': `import { Store } from './src/lib/kinds.js';\nexport default { Store };`,
  'src/throws.ts': `interface Padding {\n  a: string;\n}\nthrow new TypeError('No database');`,
  'src/imports-throws.ts': `import './throws.js';`,
  'src/broken.ts': `export const a = 1;\nexport const b = (;`,
  'src/imports-broken.ts': `import { a } from './broken.js';\nconsole.log(a);`,
  'src/missing.ts': `import 'not-installed';`,
};

for (const [type, module] of [
  ['module', 'nodenext'],
  ['commonjs', 'commonjs'],
]) {
  describe(`loading an unbuilt ${type} project`, () => {
    let seen;
    before(async () => {
      const compilerOptions = { module, strict: undefined, baseUrl: '.', paths: { '@lib/*': ['src/lib/*'] } };
      seen = await run(
        project(FILES, { manifest: { type }, compilerOptions }),
        `const main = await load('src/main.ts');
const seen = { facts: main.facts, outside: (await load('outside.config.ts')).default };
seen.shared = (await load('plain.config.mjs')).default.Store === (await load('src/lib/kinds.ts')).Store;
seen.required = process.getBuiltinModule('node:module').createRequire(here('run.mjs'))('./src/lib/kinds.ts').Store === (await load('src/lib/kinds.ts')).Store;
for (const name of ['imports-throws', 'imports-broken', 'missing']) seen[name] = await failure('src/' + name + '.ts');
try { main.fail(); } catch (error) { seen.stack = error.stack; }
await source.close();
seen.later = await main.later();
await new Promise((done) => setTimeout(done, 300));
const { readFileSync } = await import('node:fs');
if (process.platform === 'linux') seen.children = readFileSync('/proc/self/task/' + process.pid + '/children', 'utf8');
return seen;`,
      );
    });

    it("emits decorator metadata as the user's own options would", () => {
      expect(seen.facts.types).to.eql(['String', 'Object', 'Store', 'String']);
    });
    it('gives one module for an alias, a folder, baseUrl and a .js name', () => expect(seen.facts.same).to.equal(true));
    it('has const enums, JSON and __dirname', () =>
      expect(seen.facts).to.deep.include({ flag: 7, json: [42, 42], folder: true }));
    it('runs a file outside "include", with top-level await', () => expect(seen.outside).to.eql({ name: 'Store' }));
    it('lets JavaScript import the same TypeScript modules', () => expect(seen.shared).to.equal(true));
    it('gives require the module that has already run', () => expect(seen.required).to.equal(true));
    it('maps stack traces to the source', () => expect(seen.stack).to.match(/main\.ts:15:\d+/));
    it('loads a file that is imported after closing', () => expect(seen.later).to.equal('a'));
    it('leaves no compiler running', function () {
      if (process.platform !== 'linux') this.skip();
      expect(seen.children).to.equal('');
    });
    it('names the line that threw, without a stack', () => {
      expect(seen['imports-throws'])
        .to.match(/src\/throws\.ts:4:\d+[^]*No database.*\[import-failed\]/)
        .and.not.match(/^\s+at /m);
    });
    it('names a syntax error in an imported file', () => {
      expect(seen['imports-broken']).to.match(/src\/broken\.ts:2:\d+[^]*\[syntax-error\]/);
    });
    it('names a package that is missing', () =>
      expect(seen.missing).to.match(/src\/missing\.ts[^]*not-installed[^]*Install/));
  });
}

describe('loading a project from before esModuleInterop', () => {
  it('calls a namespace import, assigns fields as ES5 did, and exits without close()', async () => {
    const app = project(
      {
        'node_modules/callable/index.js': 'module.exports = () => "called";',
        'src/a.ts': `import * as callable from 'callable';
class Row { id: number; }
export const facts = [callable(), Object.keys(new Row())];`,
        'tsconfig.json': {
          compilerOptions: {
            target: 'es5',
            module: 'commonjs',
            moduleResolution: 'node',
            importsNotUsedAsValues: 'remove',
          },
        },
      },
      { manifest: { type: undefined } },
    );
    expect(await run(app, `return (await load('src/a.ts')).facts;`)).to.eql(['called', []]);
  });
});

describe('loading a project that is written for a bundler', () => {
  const settings = {
    manifest: { type: undefined },
    compilerOptions: {
      module: 'esnext',
      moduleResolution: 'bundler',
      target: 'esnext',
      experimentalDecorators: false,
      emitDecoratorMetadata: false,
    },
  };

  it('imports names that Node could not find in a CommonJS package, and runs standard decorators', async () => {
    const files = {
      'node_modules/dynamic/index.js': 'Object.assign(module.exports, { ["na" + "me"]: "found" });',
      'src/a.ts': `import { name } from 'dynamic';
export const seen = [name];
const mark = (_: unknown, context: ClassMethodDecoratorContext) => void seen.push(context.name);
export class A { @mark run() {} }`,
    };
    expect(await run(project(files, settings), `return (await load('src/a.ts')).seen;`)).to.eql(['found', 'run']);
  });

  it('runs as ES modules where a file needs that', async () => {
    const files = { 'src/a.ts': `export { url } from './b';`, 'src/b.ts': 'export const url = import.meta.url;' };
    expect(await run(project(files, settings), `return (await load('src/a.ts')).url;`)).to.match(/src\/b\.ts$/);
  });
});
