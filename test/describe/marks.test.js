import { expect } from 'chai';
import { byName, names } from '../support/clients.js';
import { project } from '../support/project.js';

const IMPORTS = `import { McpArg, McpIgnore, McpTool, Tool, ToolScan } from '@class2mcp/core';\n`;
const withSource = (code, files) => project({ 'src/a.ts': IMPORTS + code, ...files });

describe('a mark that is written wrongly', () => {
  it('stops the start for each unknown or mistyped option, though no types are checked', async () => {
    const app = withSource(`export class Dto { @McpArg({ requird: true }) id!: string; }
export class A {
  @McpTool({ scope: ['admin'] }) purge(): void {}
  @McpTool({ scopes: 'admin' }) wipe(): void {}
  @Tool('Adds.') add(): void {}
  @McpTool({ args: { id: { descripton: 'x' } } }) find(id: string): void {}
  @McpTool() put(dto: Dto): void {}
}
@ToolScan({ exclude: 'purge' }) export class B { purge(): void {} }`);
    await app.fails(
      ['list', 'src'],
      /a\.ts:4:\d+ {2}A\.purge\n.*@McpTool: There is no option "scope".*\n.*Did you mean "scopes"/,
      /A\.wipe\n.*"scopes" is wrong.*\n.*as a list/,
      /A\.add\n.*@Tool: .*\n.*as an object/,
      /A\.find\n.*\n.*Did you mean "description"/,
      /a\.ts:2:\d+ {2}Dto\.id\n.*\n.*Did you mean "required"/,
      /a\.ts:10:\d+ {2}B\n.*@ToolScan: .*"exclude" is wrong/,
    );
  });

  it('without parentheses is an error at its line', () =>
    withSource(`export class A {\n  @McpTool run(): void {}\n}`).fails(['list', 'src'], /a\.ts:3:.*@McpTool\(\)\./s));

  it('on a class points to @ToolScan', async () => {
    await withSource(`@McpTool() export class A { run(): void {} }`).fails(['list', 'src'], /a\.ts:2:.*@ToolScan/s);
    await withSource(`/** @mcpTool */ export class A { run(): void {} }`).fails(['list', 'src'], /nothing on a class/);
  });

  it('with "input" does not hand the arguments to a parameter that the server may fill', () =>
    withSource(`const CurrentUser = (): ParameterDecorator => () => {};
export class A {
  @McpTool({ input: { type: 'object' } }) save(@CurrentUser() user: { id: string }, note?: object): void {}
}`).fails(['list', 'src'], /"user" has @CurrentUser.*\[unknown-decorator]/));

  it('with a rule that flattening would lose stops the start', () =>
    withSource(`export class A {
  @McpTool() patch(@McpArg({ schema: { minProperties: 1 } }) change: { a?: string }): void {}
}`).fails(['list', 'src'], /"change".*\[flattened-rule]\n.*@McpArg\({ name }\)/));
});

describe('marks in less usual places', () => {
  let tools;
  before(async () => {
    const app = withSource(
      `export class Base { constructor(@McpArg('The code.') public sku: string, @McpIgnore() public admin?: boolean) {} }
export class Line extends Base {}
export class A {
  @McpTool() put(line: Line): void {}
  @McpTool() find(id: string, /** @mcpIgnore */ asAdmin = false): void {}
}`,
      { 'src/gift-card.service.ts': `export default class { /** @mcpTool */ issue(): void {} }` },
    );
    tools = byName((await app.list()).tools);
  });

  it("hold on a constructor's parameter properties", () => {
    expect(tools.a_put.inputSchema.properties).to.deep.equal({ sku: { type: 'string', description: 'The code.' } });
  });

  it('hide a parameter that is tagged @mcpIgnore', () => {
    expect(tools.a_find.inputSchema.properties).to.have.keys('id');
  });

  it('name a nameless default export after its file', () => {
    expect(tools).to.have.property('gift_card_issue');
  });
});

describe('what a sweep leaves', () => {
  let listed;
  const of = (prefix) => listed.filter((name) => name.startsWith(prefix));
  before(async () => {
    const config = { expose: 'public', include: ['Open.*', '!*.purge', 'Scanned*', 'Hooks.*'] };
    const app = withSource(
      `const AfterLoad = (): MethodDecorator => () => {};
export class Open { read(): void {} purge(): void {} }
export class Other { read(): void {} }
@ToolScan({ exclude: ['drop*'] }) abstract class Base { drop(): void {} }
@ToolScan({ prefix: 'scanned' }) export class Scanned extends Base { read(): void {} @McpTool() dropAll(): void {} }
export class Hooks {
  read(): void {}
  destroy(id: string): void {}
  dispose(): void {}
  @AfterLoad() decrypt(): void {}
  /** @private */ one(): void {}
  /** @hidden */ two(): void {}
}`,
      { 'class2mcp.config.json': config },
    );
    listed = names((await app.list()).tools);
  });

  it('includes what a negated glob names, which opens no other class', () => {
    expect([...of('open'), ...of('other')]).to.deep.equal(['open_read']);
  });

  it("includes what a base's @ToolScan excludes, marked or not", () => {
    expect(of('scanned')).to.deep.equal(['scanned_read']);
  });

  it("includes containers' and ORMs' hooks, and methods that JSDoc hides", () => {
    expect(of('hooks')).to.deep.equal(['hooks_destroy', 'hooks_read']);
  });
});

describe("a compiled package's marks", () => {
  it('are found on its base classes and in its decorators, and no other package makes a file run', async () => {
    const library = (name, manifest) => ({
      [`node_modules/${name}/package.json`]: { name, type: 'module', main: 'index.js', ...manifest },
      [`node_modules/${name}/index.js`]: `import { McpTool } from '@class2mcp/core';
export const AdminTool = () => McpTool({ title: 'Admin' });
export class Crud { count() { return 1; } }
McpTool()(Crud.prototype, 'count');`,
      [`node_modules/${name}/index.d.ts`]: `export declare const AdminTool: () => MethodDecorator;
export declare class Crud { count(): number; }`,
    });
    const app = project({
      ...library('shared', { peerDependencies: { '@class2mcp/core': '*' } }),
      ...library('other'),
      'src/a.ts': `import { Crud } from 'shared';\nexport class Orders extends Crud { drop(): void {} }`,
      'src/b.ts': `import { AdminTool } from 'shared';\nexport class Users { @AdminTool() ban(): void {} }`,
      'src/c.ts': `import { AdminTool, Crud } from 'other';
export class Script extends Crud { @AdminTool() run(): void {} }
throw new Error('It was run.');`,
    });
    expect(names((await app.list()).tools)).to.deep.equal(['orders_count', 'users_ban']);
  });
});
