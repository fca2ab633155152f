import { expect } from 'chai';
import { names } from '../support/clients.js';
import { project } from '../support/project.js';

const library = (mark) => ({
  'src/library.ts': `import { EventEmitter } from 'node:events';
import { McpIgnore, McpTool, ToolScan } from '@class2mcp/core';
abstract class Shelf extends EventEmitter { count(): number { return 0; } /** @mcpIgnore */ wipe(): void {} }
${mark} export class LibraryService extends Shelf {
  lend(id: string): void {}
  purgeAll(): void {}
  /** Wipes it. */ override wipe(): void {}
  @McpIgnore() @McpTool() audit(): void {}
  /** @deprecated */ borrow(): void {}
  /** @internal */ reindex(): void {}
  each(visit: () => void): void {}
  onModuleInit(): void {}
  toJSON() { return {}; }
  private secret(): void {}
  protected shared(): void {}
  static create(): void {}
  get size(): number { return 0; }
}`,
  'src/main.ts': `export class Script { run(): void {} }\nthrow new Error('The entry point was run.');`,
});

const listed = async (app) => names((await app.list()).tools);

describe('a sweep', () => {
  it('by @ToolScan takes public methods, and explains each one that it leaves', async () => {
    const app = project(library(`@ToolScan({ prefix: 'books', exclude: ['purge*'] })`));
    const { stdout, stderr } = await app.cli('explain', 'src', '--json');
    const { entries, skipped } = JSON.parse(stdout);
    expect(names(entries)).to.deep.equal(['books_count', 'books_lend']);
    expect(stderr).to.match(/warning: .*LibraryService\.each\n.*"visit" is a function/);
    const reasons = Object.fromEntries(skipped.map(({ method, reason }) => [method.split('.')[1], reason]));
    const expected = {
      purgeAll: /exclude/,
      wipe: /@McpIgnore/,
      audit: /@McpIgnore/,
      borrow: /deprecated/,
      reindex: /internal/,
      each: /function/,
      onModuleInit: /hook/,
      toJSON: /hook/,
      secret: /private/,
      shared: /protected/,
      create: /static/,
      size: /accessor/,
      run: /no mark/,
    };
    for (const [method, pattern] of Object.entries(expected)) expect(reasons[method], method).to.match(pattern);
  });

  it("by expose: 'public' obeys include, exclude and naming, in any parser order", async () => {
    const config = { expose: 'public', naming: 'method', include: ['Library*.*'], exclude: ['*.count', '*.tpyo'] };
    const app = project({ ...library(''), 'class2mcp.config.json': config });
    expect(await listed(app)).to.deep.equal(['lend', 'purgeAll']);
    app.write({ 'class2mcp.config.json': { ...config, parsers: { description: [], parameter: [] } } });
    expect(await listed(app)).to.deep.equal(['lend', 'purgeAll']);
    expect((await app.cli('list', 'src')).stderr).to.match(/"\*\.tpyo" in the "exclude" option matches no method/);
  });

  it("by expose: 'public' needs include when it scans", async () => {
    await project({ ...library(''), 'class2mcp.config.json': { expose: 'public' } }).fails(['list', 'src'], /include/);
  });
});

describe('exposure', () => {
  it('ranks @McpIgnore and exclude over marks, marks over a parser, and false over true', async () => {
    const app = project({
      'src/a.ts': `import { McpIgnore, McpTool } from '@class2mcp/core';
/** @open */
export class A {
  @McpTool() excluded(): void {}
  /** @shut */ @McpTool() marked(): void {}
  /** @shut */ disputed(): void {}
  opened(): void {}
  private secret(): void {}
}
@McpIgnore() export class B { @McpTool() run(): void {} }`,
      'open.js': `export default { marks: ['open'], parseDescription: () => ({ exposed: true }) };`,
      'shut.js': `export default { parseDescription: ({ doc }) => doc?.tags.length ? { exposed: false } : undefined };`,
      'class2mcp.config.json': {
        exclude: ['A.excluded'],
        plugins: { open: './open.js', shut: './shut.js' },
        parsers: { description: ['mcptool'] },
      },
    });
    expect(await listed(app)).to.deep.equal(['a_marked', 'a_opened']);
  });

  it('is nothing with enabled: false, which runs no file and says so', async () => {
    const app = project({
      'src/a.ts': `export class A { /** @mcpTool */ run(): void {} }\nthrow new Error('It was run.');`,
      'class2mcp.config.json': { enabled: false },
    });
    const { tools, stderr } = await app.serve();
    expect(tools).to.deep.equal({});
    expect(stderr()).to.include('disabled');
  });
});
