import { expect } from 'chai';
import { connectHttp } from '../support/clients.js';
import { project } from '../support/project.js';

const CRATES = `import { McpResource, McpTool } from '@class2mcp/core';
abstract class Store { @McpTool() purge(): string { return 'purged'; } stock(): number { return 1; } }
abstract class Depot extends Store {}
export class Crates extends Depot {
  /** Finds. */ @McpTool({ title: 'Find', meta: { own: 1 }, args: { label: { schema: { maxLength: 9 } } } })
  find(label: string): string { return label; }
  @McpTool({ scopes: ['stock'], confirm: 'Its own question?' }) removeOne(id: string): string { return 'removed ' + id; }
  @McpTool() hidden(): string { return ''; }
  @McpTool() raw(input: unknown): string { return JSON.stringify(input); }
  @McpResource({ uri: 'crates://all' }) all(): string { return 'all'; }
  count(): string { return '3'; }
  private secret(): string { return ''; }
}`;
const SHELVES = `export class Shelves {
  list(): string[] { return []; }
  wipe(): void {}
  keep(): void {}
  onModuleInit(): void {}
  private inner(): void {}
}`;
const TOOLS = {
  'Crates.find': { name: 'search', description: 'Finds by label.', meta: { more: 2 }, args: { label: 'On the lid.' } },
  'Crates.*': { description: 'An earlier glob.', openWorldHint: true, readOnlyHint: false },
  '*.{count,find}': { description: 'A later glob.', readOnlyHint: true },
  '*.remove*': { confirm: 'Remove {id}?', scopes: ['boss'] },
  'Depot.purge': { title: 'Nearer' },
  'Store.purge': { scopes: ['boss'], title: 'Farther' },
  'Store.stock': { exposed: true },
  'Crates.all': { scopes: ['boss'] },
  'Crates.count': { exposed: true },
  'Crates.secret': { exposed: true },
  'Crates.hidden': { exposed: false },
  'Crates.raw': { input: { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] } },
  'Shelves.*': { exposed: true },
  'Shelves.wipe': { exposed: false },
  'Gone.*': { confirm: 'Sure?' },
};
const AUTH = `{ issuer: 'https://login.example', resource: 'https://crates.example/mcp',
  verify: (token) => ({ token, clientId: 'c', scopes: token.split('-') }) }`;

/** A client that declines every question, and notes it in `asked`. */
const connectAs = (url, token, asked) =>
  connectHttp(url, {
    headers: { authorization: `Bearer ${token}` },
    capabilities: { elicitation: { form: {} } },
    handlers: { 'elicitation/create': ({ params }) => (asked.push(params.message), { action: 'decline' }) },
  });

describe('the tools option', () => {
  let app;
  before(() => {
    app = project({
      'src/crates.ts': CRATES,
      'src/shelves.ts': SHELVES,
      'class2mcp.config.mjs': `export default { scan: ['src'], parsers: { description: ['jsdoc', 'mcptool'] },
        tools: ${JSON.stringify(TOOLS)}, auth: ${AUTH} };`,
      'built.mjs': `import { createMcpApp } from '@class2mcp/core';
        import config from './class2mcp.config.mjs';
        const tools = process.argv[2] ? {} : config.tools;
        const app = await createMcpApp({ ...config, tools, catalog: () => import('./dist/catalog.js') });
        console.error((await app.listen({ port: 0 })).url);`,
    });
  });

  const ways = {
    'from source': () => app.http(),
    async 'from a built catalog'() {
      await app.succeed(app.cli('build', '--out', 'src/catalog.ts'));
      await app.tsc();
      return app.listen('built.mjs');
    },
  };
  for (const [way, start] of Object.entries(ways)) {
    describe(way, () => {
      let url, boss;
      const asked = [];
      const as = (token) => connectAs(url, token, asked);
      before(async () => {
        ({ url } = await start());
        boss = await as('boss-stock');
      });

      it("exposes and keeps out, but opens no private method, hook or base class's method", () => {
        const crates = ['crates_count', 'crates_purge', 'crates_raw', 'crates_remove_one', 'search'];
        expect(boss.tools).to.have.keys(...crates, 'shelves_keep', 'shelves_list');
      });

      it('merges field by field: a plain key, a later glob, an earlier one, then the code', () => {
        const { search, crates_count: count } = boss.tools;
        expect(search).to.deep.include({ title: 'Find', description: 'Finds by label.', _meta: { own: 1, more: 2 } });
        expect(search.annotations).to.deep.equal({ readOnlyHint: true, openWorldHint: true });
        expect(search.inputSchema.properties.label).to.include({ description: 'On the lid.', maxLength: 9 });
        expect(count.description).to.equal('A later glob.');
        expect(boss.tools.crates_purge.title).to.equal('Nearer');
      });

      it("adds to the scopes of a tool, an inherited tool and a resource, and takes none of a tool's own away", async () => {
        const [onlyBoss, onlyStock] = [await as('boss'), await as('stock')];
        expect(onlyBoss.tools).not.to.have.property('crates_remove_one');
        expect(onlyStock.tools).not.to.have.any.keys('crates_remove_one', 'crates_purge');
        expect((await onlyStock.client.listResources()).resources).to.be.empty;
        expect((await onlyBoss.client.listResources()).resources).to.have.length(1);
      });

      it('asks its question in place of the decorator’s', async () => {
        expect((await boss.call('crates_remove_one', { id: '7' })).isError).to.equal(true);
        expect(asked.join()).to.match(/^Remove "?7"?\?/);
      });

      it('enforces an input schema', async () => {
        expect((await boss.call('crates_raw', { n: 'x' })).isError).to.equal(true);
        expect((await boss.call('crates_raw', { n: 1 })).content[0].text).to.equal('{"n":1}');
      });
    });
  }

  describe('beside a built catalog', () => {
    it('must be what it was built with', async () => {
      const { code, stderr } = await app.node('built.mjs', 'changed');
      expect(code).to.equal(1);
      expect(stderr).to.match(/"tools".*\[fixed-option\]/);
    });
  });

  it('is the first parser in explain, and warns of a glob or a key that does nothing', async () => {
    const { stdout, stderr } = await app.cli('explain', '--json');
    const { parsers, entries } = JSON.parse(stdout);
    expect(parsers.description).to.deep.equal(['config', 'jsdoc', 'mcptool']);
    const description = entries
      .find(({ name }) => name === 'search')
      .fields.find(({ field }) => field === 'description');
    expect(description).to.deep.nested.include({ parser: 'config', 'lost[0]': { parser: 'jsdoc', value: 'Finds.' } });
    expect(stderr).to.match(/"Gone\.\*".*\[idle-glob\]/);
    expect(stderr).to.match(/Crates\.secret\n.*private.*\[not-exposable\]/);
  });

  it('stops the start when a plain key matches no method', async () => {
    const tools = { 'Crates.removeOn': { confirm: 'Sure?' } };
    const wrong = project({ 'src/crates.ts': CRATES, 'class2mcp.config.json': { tools } });
    await wrong.fails(['list', 'src'], /"Crates\.removeOn".*\[unknown-method\]/, /Did you mean "Crates\.removeOne"/);
  });
});

describe("a parser's scopes and question", () => {
  it('hold though no list names the parser, and the question yields to the tool’s own', async () => {
    const app = project({
      'locks.js': `export default { parseDescription: () => ({ scopes: ['keys'], confirm: 'From the parser?' }) };`,
      'src/crates.ts': CRATES,
      'class2mcp.config.mjs': `export default { plugins: { locks: './locks.js' }, parsers: { description: ['mcptool'] }, auth: ${AUTH} };`,
    });
    const { url } = await app.http();
    const asked = [];
    const as = (token) => connectAs(url, token, asked);
    expect((await as('stock')).tools).to.be.empty;
    expect((await as('keys')).tools).not.to.have.property('crates_remove_one');
    const both = await as('keys-stock');
    await both.call('crates_purge');
    await both.call('crates_remove_one', { id: '1' });
    expect(asked.map((message) => message.split('\n')[0])).to.deep.equal(['From the parser?', 'Its own question?']);
  });
});
