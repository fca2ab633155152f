import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { project, projectAt } from '../support/project.js';

const call = (app, tool, args, ...paths) =>
  app.succeed(app.cli('call', tool, ...paths, '--args', JSON.stringify(args)));

const SERVICE = `import 'reflect-metadata';
import { McpTool } from '@class2mcp/core';
import { Service } from 'typedi';
import { Stock, Unit } from './stock';
@Service()
export default class Shop {
  constructor(private readonly stock: Stock) {}
  @McpTool() count(unit: Unit, note: string | null): string { return [this.stock.level, unit, note].join(); }
}`;
const STOCK = `import { Service } from 'typedi';
export enum Unit { Box = 'box' }
@Service() export class Stock { level = 3; }`;

describe('the command, on projects of different shapes', () => {
  for (const type of ['module', undefined]) {
    it(`runs a ${type ?? 'CommonJS'} package that has no tsconfig`, async () => {
      const app = project({ 'src/shop.ts': SERVICE, 'src/stock.ts': STOCK }, { manifest: { type } });
      rmSync(join(app.dir, 'tsconfig.json'));
      expect(await call(app, 'shop_count', { unit: 'box', note: null }, 'src')).to.include('3,box,');
    });
  }

  it('runs no entry point, migration or test, and takes the source over a stale build beside it', async () => {
    const fails = `throw new Error('ran');`;
    const app = project({
      'src/shop.ts': SERVICE,
      'src/stock.ts': STOCK,
      'src/stock.js': fails,
      'src/main.ts': `import './shop.js';\n${fails}`,
      'src/migrations/first.ts': `export class First { up(): void {} }\n${fails}`,
      'src/shop.spec.ts': `export class Fake { /** @mcpTool */ run(): void {} }\n${fails}`,
    });
    expect(await call(app, 'shop_count', { unit: 'box', note: 'n' }, '.')).to.include('3,box,n');
  });

  it("runs a workspace whose packages export TypeScript, each under its own tsconfig, and package.json's imports", async () => {
    const options = { module: 'nodenext', strict: true, types: [], skipLibCheck: true };
    const app = project({
      'packages/model/package.json': { name: '@shop/model', type: 'module', exports: './src/index.ts' },
      'packages/model/tsconfig.json': { compilerOptions: { ...options, experimentalDecorators: true } },
      'packages/model/src/index.ts': `export * from './line.js';`,
      'packages/model/src/line.ts': `const legacy: PropertyDecorator = (target) => void target.constructor;\nexport class Line { @legacy sku!: string; }`,
      'packages/api/package.json': { name: '@shop/api', type: 'module', imports: { '#own/*': './src/*.js' } },
      'packages/api/tsconfig.json': { compilerOptions: options },
      'packages/api/src/word.ts': `export const word: string = 'real';`,
      'packages/api/src/cart.ts': `import { Line } from '@shop/model';
import { word } from '#own/word';
export class Cart { /** @mcpTool */ add(lines: Line[]): string { return \`\${word} \${lines[0] instanceof Line}\`; } }`,
    });
    mkdirSync(join(app.dir, 'node_modules/@shop'), { recursive: true });
    symlinkSync(join(app.dir, 'packages/model'), join(app.dir, 'node_modules/@shop/model'), 'junction');
    expect(await call(app, 'cart_add', { lines: [{ sku: 'a' }] }, 'packages/api')).to.include('real true');
  });

  it('runs a server that has itself been installed in node_modules', async () => {
    const { dir } = project({
      'node_modules/shop/package.json': { name: 'shop', version: '1.0.0', type: 'module' },
      'node_modules/shop/src/shop.ts': SERVICE,
      'node_modules/shop/src/stock.ts': STOCK,
    });
    const installed = projectAt(join(dir, 'node_modules/shop'));
    expect(await call(installed, 'shop_count', { unit: 'box', note: 'n' }, 'src')).to.include('3,box,n');
  });

  it('finds a tool behind a decorator of the project that wraps ours', async () => {
    const app = project({
      'src/marks.ts': `import { McpTool } from '@class2mcp/core';\nexport const ReadTool = () => McpTool({ readOnlyHint: true });`,
      'src/a.ts': `import { ReadTool } from './marks.js';\nexport class A { @ReadTool() run(): void {} }`,
    });
    expect((await app.list()).tools[0]).to.deep.include({ name: 'a_run', annotations: { readOnlyHint: true } });
  });

  it('describes 200 entities that all refer to each other', async () => {
    const names = Array.from({ length: 200 }, (_, at) => `E${at}`);
    const entities = names.map(
      (name) => `export class ${name} { ${names.map((other) => `to${other}?: ${other};`).join(' ')} }`,
    );
    const app = project({
      'src/graph.ts': `${entities.join('\n')}\nexport class Graph { /** @mcpTool */ first(): E0 { return new E0(); } }`,
    });
    const [{ outputSchema }] = (await app.list()).tools;
    expect(Object.keys(outputSchema.$defs).length).to.be.within(199, 200);
  });

  it('names the line that throws on import, and a malformed tag', async () => {
    const app = project({
      'src/db.ts': `export interface Row { id: string }\n\nthrow new Error('DATABASE_URL is not set');`,
      'src/a.ts': `import './db.js';\nexport class A { /** @mcpTool */ run(): void {} }`,
      'src/b.ts': `interface Page {\n  /** @minimum one */\n  size: number;\n}\nexport class B { /** @mcpTool */ run(page: Page): void {} }`,
    });
    await app.fails(['list', 'src/a.ts'], /src\/db\.ts:3/, /DATABASE_URL/);
    await app.fails(['list', 'src/b.ts'], /src\/b\.ts:3/, /@minimum on "size" takes a number/);
  });
});
