import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { byName, failureOf, open, show } from './reading.js';

const names = (classes) => classes.map(({ name }) => name);
const classIn = (name) => `export class ${name} {}`;

describe('scanning', () => {
  let opened;
  before(() => {
    opened = open({
      'base.json': {
        compilerOptions: { module: 'nodenext', types: [], outDir: 'src/out' },
        exclude: ['src/old', '**/*.seed.ts'],
      },
      'tsconfig.json': '\ufeff{ // ours\r\n "extends": "./base.json", "include": ["src"], }',
      'src/a.ts': `${classIn('A')}\nthrow new Error('ran');`,
      'src/[id]/b.service.ts': classIn('B'),
      'src/deep/c.service.mts': classIn('C'),
      'src/a.js': classIn('Built'),
      'src/out/z.js': classIn('Output'),
      'src/a.test.ts': classIn('Test'),
      'src/a.e2e-spec.ts': classIn('EndToEnd'),
      'src/__tests__/t.ts': classIn('InTests'),
      'src/.cache/h.ts': classIn('Hidden'),
      'src/node_modules/p/index.ts': classIn('Installed'),
      'src/old/o.ts': classIn('Old'),
      'src/deep/users.seed.ts': classIn('Seed'),
      'src/ambient.d.ts': 'declare class Ambient {}',
      'extra/outside.ts': classIn('Outside'),
      'extra/barrel.ts': `export * from '../src/a.js';\nexport { B as Renamed } from '../src/[id]/b.service.js';`,
      'bad/syntax.ts': 'export class Bad {\n  run( {}\n',
      'plain/p.cjs': 'class Plain {\n/** @param {number} n */\nrun(n) {} }\nmodule.exports = { Named: Plain };',
      'empty/readme.md': '',
    });
    symlinkSync(join(opened.dir, 'src'), join(opened.dir, 'src/deep/loop'), 'junction');
  });

  it('skips tests, dot-folders, packages, build output and what tsconfig excludes, and runs nothing', async () => {
    expect(names(await opened.scan())).to.eql(['B', 'A', 'C']);
  });
  it('takes globs, and folders whose names look like globs', async () => {
    expect(names(await opened.scan('src/**/*.service.{ts,mts}'))).to.eql(['B', 'C']);
    expect(names(await opened.scan('src/[id]'))).to.eql(['B']);
  });
  it('takes a named file, even one that is excluded or outside "include"', async () => {
    expect(names(await opened.scan('src/old/o.ts', 'extra/outside.ts'))).to.eql(['Old', 'Outside']);
  });
  it('follows the re-exports of a named file to the same declarations', async () => {
    expect(await opened.scan('extra/barrel.ts')).to.have.members((await opened.scan()).slice(0, 2));
  });
  it('reads JavaScript, with its JSDoc types and CommonJS exports', async () => {
    const [plain] = await opened.scan('plain');
    expect(show(plain.methods()[0].signature().parameters[0].type)).to.equal('number');
    expect((await opened.source.importClass(plain)).name).to.equal('Plain');
  });
  it('refuses a path with no source', async () => {
    for (const path of ['nowhere', 'empty', 'src/*.nope.ts', 'empty/readme.md', 'src/a.ts/x']) {
      expect(await failureOf(opened.scan(path)), path).to.include({ code: 'no-sources' });
    }
  });
  it('names the line of a syntax error', async () => {
    expect((await failureOf(opened.scan('bad'))).message).to.match(/syntax\.ts:\d+:\d+[^]*\[syntax-error\]/);
  });
});

describe('finding the settings', () => {
  const aliased = {
    'src/kinds.ts': 'export type Id = number;',
    'src/a.ts': `import type { Id } from '~/kinds';\nexport class A { run(id: Id) {} }`,
  };
  const settings = { compilerOptions: { types: [], paths: { '~/*': ['./src/*'] } }, include: ['src'] };
  const typeOfId = async (classes) =>
    show(
      byName(await classes)
        .A.methods()[0]
        .signature().parameters[0].type,
    );

  it('follows project references to the config that has the file', async () => {
    const { scan } = open({
      ...aliased,
      'tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
      'tsconfig.app.json': settings,
    });
    expect(await typeOfId(scan())).to.equal('number');
  });
  it("gives a monorepo's package its own tsconfig", async () => {
    const files = Object.entries({ ...aliased, 'tsconfig.json': settings }).map(([path, text]) => [
      `packages/api/${path}`,
      text,
    ]);
    expect(await typeOfId(open(Object.fromEntries(files)).scan('packages'))).to.equal('number');
  });
  it('takes the tsconfig that it is given', async () => {
    expect(await typeOfId(open({ ...aliased, 'mine.json': settings }, { tsconfig: 'mine.json' }).scan())).to.equal(
      'number',
    );
  });
  for (const [fault, files, tsconfig, says] of [
    ['refuses a malformed tsconfig', { 'tsconfig.json': '{\n "include": ["src"\n}' }, undefined, /tsconfig\.json:3/],
    [
      'refuses a tsconfig that extends a missing file',
      { 'tsconfig.json': { extends: './gone.json' } },
      undefined,
      /gone\.json/,
    ],
    ['refuses a missing tsconfig', {}, 'gone.json', /gone\.json/],
  ]) {
    it(fault, async () => {
      const error = await failureOf(open({ 'src/a.ts': classIn('A'), ...files }, { tsconfig }).scan());
      expect(error.code).to.equal('invalid-tsconfig');
      expect(error.message).to.match(says);
    });
  }
});

describe('reading sources as editors save them', () => {
  const text = `export class A {\n  /**\n   * Größe 𝒳,\n   * in two lines.\n   */\n  run(unit: 'µm' = 'µm') {}\n}\n`;
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const forms = { bom: windows, le: Buffer.from(windows, 'utf16le'), be: Buffer.from(windows, 'utf16le').swap16() };
  let classes;
  before(async () => {
    classes = await open(
      Object.fromEntries(Object.entries(forms).map(([name, content]) => [`src/${name}.ts`, content])),
    ).scan();
  });
  for (const form of Object.keys(forms)) {
    it(`reads ${form}`, () => {
      const [method] = classes.find(({ file }) => file.endsWith(`${form}.ts`)).methods();
      expect(method.doc.text).to.equal('Größe 𝒳,\nin two lines.');
      expect(method.location).to.include({ line: 6, column: 3 });
      expect(method.signature().parameters[0].default).to.equal('µm');
    });
  }
});
