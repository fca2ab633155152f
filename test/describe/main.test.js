import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { byName, connectHttp, ERAS, names, text } from '../support/clients.js';
import { project } from '../support/project.js';

const shop = {
  'src/store.ts': `import { Service } from 'typedi';
export enum Status { Open = 'open', Shipped = 'shipped' }
@Service() export class Store { readonly rows = [{ id: 'o1', status: Status.Open }, { id: 'o2', status: Status.Shipped }]; }`,
  'src/orders.ts': `import { McpTool, ToolError } from '@class2mcp/core';
import { IsInt, Min } from 'class-validator';
import { Service } from 'typedi';
import { Status, Store } from './store.js';
export class NewOrder { /** What to order. */ sku!: string; @IsInt() @Min(1) quantity!: number; }
@Service() export class OrderService {
  constructor(private readonly store: Store) {}
  /**
   * Lists orders.
   * @param status - Only these.
   */
  @McpTool({ readOnlyHint: true }) findAll(status?: Status, limit = 20) {
    return { orders: this.store.rows.filter((row) => !status || row.status === status).slice(0, limit) };
  }
  @McpTool() place(order: NewOrder): string { return String(order instanceof NewOrder); }
  @McpTool() cancel(id: string): void { throw id === 'db' ? new Error('swordfish') : new ToolError('No ' + id); }
  unmarked(): void {}
}`,
};

async function expectShop({ tools, call }) {
  expect(Object.keys(tools)).to.have.members(['order_find_all', 'order_place', 'order_cancel']);
  expect(tools.order_find_all).to.deep.include({ description: 'Lists orders.', annotations: { readOnlyHint: true } });
  expect(tools.order_find_all.inputSchema.properties).to.deep.equal({
    status: { type: 'string', enum: ['open', 'shipped'], description: 'Only these.' },
    limit: { type: 'number', default: 20 },
  });
  const { structuredContent } = await call('order_find_all', { status: 'open' });
  expect(structuredContent).to.deep.equal({ orders: [{ id: 'o1', status: 'open' }] });
  expect(text(await call('order_place', { sku: 'a', quantity: 1 }))).to.equal('true');
  const refused = await call('order_place', { sku: 'a', quantity: 0 });
  expect([refused.isError, text(refused)].join()).to.match(/^true,.*quantity/s);
  expect(text(await call('order_cancel', { id: 'o9' }))).to.include('No o9');
  expect(text(await call('order_cancel', { id: 'db' }))).not.to.include('swordfish');
}

describe('a decorated typedi service', () => {
  it('is served over stdio and HTTP, in both eras', async () => {
    const app = project(shop);
    const { url } = await app.http();
    for (const era of ERAS) {
      await expectShop(await app.serve({ era }));
      await expectShop(await connectHttp(url, { era }));
    }
  });

  it('is served by the library, from the output of tsc', async () => {
    const app = project({
      ...shop,
      'src/main.ts': `import { createMcpApp } from '@class2mcp/core';
import { OrderService } from './orders.js';
await (await createMcpApp({ services: [OrderService] })).serveStdio();`,
    });
    await app.tsc();
    await expectShop(await app.stdio(['dist/main.js']));
    rmSync(join(app.dir, 'src'), { recursive: true });
    const { code, stderr } = await app.node('dist/main.js');
    expect([code, stderr].join()).to.match(/^1,.*class2mcp build/s);
  });
});

describe('marks', () => {
  it('work as standard decorators and as a JSDoc tag, inherited too', async () => {
    const source = `import { McpTool, Tool } from '@class2mcp/core';
abstract class Base<Id> { /** Removes one. */ @McpTool() remove(id: Id): string { return typeof id; } }
export class Calc extends Base<number> {
  @McpTool({ args: { a: 'Left.' } }) add(a: number, b: number): string { return String(a + b); }
  @Tool({ name: 'negate' }) flip = (n: number): string => String(-n);
  @McpTool() static zero(): string { return '0'; }
  /** @mcpTool twice */
  double(n: number): string { return String(2 * n); }
}`;
    const compilerOptions = { experimentalDecorators: false, emitDecoratorMetadata: false };
    const { tools, call } = await project({ 'src/calc.ts': source }, { compilerOptions }).serve();
    expect(tools.calc_add.inputSchema.properties.a.description).to.equal('Left.');
    expect(tools.calc_remove.description).to.equal('Removes one.');
    const calls = {
      calc_add: { a: 1, b: 2 },
      negate: { n: 1 },
      twice: { n: 4 },
      calc_remove: { id: 1 },
      calc_zero: {},
    };
    const answers = await Promise.all(Object.entries(calls).map(([name, args]) => call(name, args).then(text)));
    expect(answers).to.deep.equal(['3', '-1', '8', 'number', '0']);
  });

  it('serve named primitives from decorator metadata alone', async () => {
    const main = (parameter) => `import { createMcpApp, McpArg, McpContext, McpTool } from '@class2mcp/core';
class Greeter {
  @McpTool() greet(context: McpContext, @McpArg({ name: 'who' }) name: string, ${parameter}): string { return name.repeat(n); }
}
await (await createMcpApp({ services: [Greeter] })).serveStdio();`;
    const dependencies = { '@class2mcp/core': '*', '@class2mcp/parsers-decorators': '*' };
    const files = { 'src/good.ts': main(`@McpArg({ name: 'times' }) n: number = 2`), 'src/bad.ts': main('n: number') };
    const app = project(files, { manifest: { dependencies } });
    await app.tsc();
    const { tools, call } = await app.stdio(['dist/good.js']);
    expect(tools.greeter_greet.inputSchema).to.deep.include({ required: ['who'] });
    expect(text(await call('greeter_greet', { who: 'a' }))).to.equal('aa');
    expect((await app.node('dist/bad.js')).stderr).to.match(/Greeter\.greet\n.*Parameter 3 has no name/);
  });
});

describe('parameters', () => {
  let tools, call;
  before(async () => {
    ({ tools, call } = await project({
      'src/a.ts': `import { McpArg, McpIgnore, McpTool } from '@class2mcp/core';
import { Type } from 'class-transformer';
import { Min } from 'class-validator';
interface Page { size?: number }
interface Place { street: string }
class Line { @Min(1) count!: number; }
class Cart { @Type(() => Line) lines!: Line[]; @McpIgnore() audit!: () => void; }
export class Post { id = 1; replies!: Promise<Post[]>; }
export class Money { constructor(private cents: number) {} toJSON(): string { return this.cents + 'c'; } }
const Seen = (): ParameterDecorator => () => {};
export class A {
  @McpTool() open(page?: Page): string { return String(page?.size); }
  @McpTool() closed(place?: Place): void {}
  @McpTool() named(@McpArg({ name: 'to' }) place: Place): void {}
  @McpTool() claimed(@Seen() @McpArg() id: string, done?: () => void): void {}
  @McpTool() unexported(cart: Cart): string { return String(cart.lines[0] instanceof Line); }
  @McpTool() post(): Post { return new Post(); }
  @McpTool() sizes(@McpArg({ schema: { items: { type: ['integer', 'null'], minimum: 1 } } }) of: (number | string | null)[]) {}
  @McpTool() price(): { total: Money } { return { total: new Money(5) }; }
}`,
    }).serve());
  });
  const argumentsOf = (name) => Object.keys(tools[name].inputSchema.properties);

  it('flattens a sole object, unless it is named, or optional with required properties', () => {
    expect(['a_open', 'a_closed', 'a_named'].map(argumentsOf)).to.deep.equal([['size'], ['place'], ['to']]);
  });
  it('takes a decorated parameter that @McpArg claims, and leaves an optional function out', () => {
    expect(argumentsOf('a_claimed')).to.deep.equal(['id']);
  });
  it('reaches classes that are not exported through metadata, and applies their rules', async () => {
    expect(argumentsOf('a_unexported')).to.deep.equal(['lines']);
    expect(text(await call('a_unexported', { lines: [{ count: 1 }] }))).to.equal('true');
    expect((await call('a_unexported', { lines: [{ count: 0 }] })).isError).to.equal(true);
  });
  it("narrows an array's items, and publishes one type for each", () => {
    const { items } = tools.a_sizes.inputSchema.properties.of;
    expect(items.anyOf).to.have.deep.members([{ type: 'integer', minimum: 1 }, { type: 'null' }]);
  });
  it("leaves an entity's lazy relation out of a result", () => {
    expect(tools.a_post.outputSchema.properties).to.have.keys('id');
  });
  it('describes a result by what toJSON returns', async () => {
    expect(tools.a_price.outputSchema.properties.total).to.deep.equal({ type: 'string' });
    expect((await call('a_price')).structuredContent).to.deep.equal({ total: '5c' });
  });
});

describe('a mistake in the project', () => {
  it("names @types/node when one of Node's types does not resolve", async () => {
    const source = `export class A { /** @mcpTool */ chart(): Buffer { return Buffer.from(''); } }`;
    const app = project({ 'src/a.ts': source }, { compilerOptions: { types: [] } });
    await app.fails(['list', 'src'], /Buffer.*\[unresolved-type]\n.*@types\/node/);
  });

  it('is reported with all the others, each with its place, cause and fix', async () => {
    const stderr = await project({
      'src/a.ts': `import { McpComplete, McpResource, McpTool } from '@class2mcp/core';
import { Min } from 'class-validator';
import type { Gone } from './gone.js';
const User = (): ParameterDecorator => () => {};
class Line { @Min(1) count!: number; }
class Secret { @McpTool() run(): void {} }
export class A {
  @McpTool({ name: 'x' }) one(): void {}
  @McpTool({ name: 'x' }) two(): void {}
  @McpTool() deep(options: { hooks: { onPage: () => void }[] }): void {}
  @McpTool() lost(input?: Gone): void {}
  @McpTool() mine(@User() userId: number): void {}
  @McpTool() rules(lines: Line[]): void {}
  @McpTool({ args: { limt: 'How many.' } }) typo(limit: number): void {}
  @McpTool({ confirm: 'Drop {tabel}?' }) drop(table: string): void {}
  @McpTool() clash(id: string, { id: other }: { id: string }): void {}
  @McpResource({ uri: 'a://{id}' }) read(): string { return ''; }
  @McpComplete({ prompt: 'none', argument: 'a' }) complete(): string[] { return []; }
  @McpTool() odd(): symbol { return Symbol(); }
}`,
    }).fails(['list', 'src']);
    for (const pattern of [
      /a\.ts:6:\d+ {2}Secret\n.*\[not-exported]\n {2}Export it/,
      /a\.ts:9:\d+ {2}A\.two\n.*A\.one \(src\/a\.ts:8:.*\[duplicate-name]/,
      /A\.deep\n.*"options\.hooks\[]\.onPage" is a function.*\[unsupported-type]/,
      /A\.lost\n.*Gone.*\[unresolved-type]/,
      /A\.mine\n.*@User.*\[unknown-decorator]/,
      /A\.rules\n.*Line.*\[unreachable-class]/,
      /A\.typo\n.*\n {2}Did you mean "limit"/,
      /A\.drop\n.*\n {2}Did you mean "table"/,
      /A\.clash\n.*\[duplicate-argument]/,
      /A\.read\n.*\{id}.*\[unbound-variable]/,
      /A\.complete\n.*\[invalid-completion]/,
      /A\.odd\n {2}The result is .*\[unsupported-type]/,
    ]) {
      expect(stderr).to.match(pattern);
    }
  });

  it('stops a server whose class cannot be constructed, but not a list', async () => {
    const app = project({
      'src/a.ts': `import { McpTool } from '@class2mcp/core';
export class Db {}
export class A { constructor(db: Db) {} @McpTool() run(): void {} }`,
    });
    expect(names((await app.list()).tools)).to.deep.equal(['a_run']);
    await app.fails(['serve', 'src'], /a\.ts:3/, /resolve/);
  });

  it('may be that there is nothing to serve', async () => {
    await project({ 'src/a.ts': 'export class A { run(): void {} }' }).fails(['serve', 'src'], /no-tools/, /@McpTool/);
  });

  it('is not that two classes share a name', async () => {
    const same = (name, type) =>
      `import { McpTool } from '@class2mcp/core';\nexport class Same { @McpTool({ name: '${name}' }) run(a: ${type}) {} }`;
    const app = project({ 'src/one/x.ts': same('one', 'string'), 'src/two/x.ts': same('two', 'boolean') });
    const { one, two } = byName((await app.list()).tools);
    expect([one, two].map(({ inputSchema }) => inputSchema.properties.a.type)).to.deep.equal(['string', 'boolean']);
  });
});
