import { expect } from 'chai';
import { byName, names } from '../support/clients.js';
import { project } from '../support/project.js';

function plugin(name, id, code, manifest) {
  return {
    [`node_modules/${name}/package.json`]: { name, class2mcp: { plugins: { [id]: './parser.js' } }, ...manifest },
    [`node_modules/${name}/parser.js`]: code,
  };
}
const withPlugins = (files, ...packages) =>
  project(files, { manifest: { devDependencies: Object.fromEntries(packages.map((name) => [name, '*'])) } });

const stock = {
  'src/stock.ts': `import { McpArg, McpTool } from '@class2mcp/core';
export class Stock {
  /**
   * From JSDoc.
   * @acme From Acme.
   * @param sku From JSDoc.
   */
  @McpTool({ description: ' ', readOnlyHint: false })
  level(sku: string, @McpArg({ schema: { minimum: 5 } }) count: number | string): { sku: string } { return { sku }; }
}`,
};
const acme = plugin(
  'acme',
  'my-company',
  `module.exports = async ({ unit = 'none' }) => ({
    parseDescription: ({ doc }) => ({
      title: unit, description: doc.tags[0].text, annotations: { readOnlyHint: true, openWorldHint: false },
    }),
    parseParameter: ({ name, direction }) => name === 'sku'
      ? { description: 'Acme ' + direction, schema: { type: 'boolean', minimum: 1, pattern: '^A' } }
      : { name: 'n', schema: { type: 'integer', minimum: 1, maximum: 9 } },
  });`,
  { dependencies: { deep: '*' } },
);

describe("a dependency's parser", () => {
  const deep = plugin('deep', 'deep', `throw new Error('A dependency of a dependency was loaded.');`);

  it('only fills gaps at first, field by field, and narrows a type but cannot contradict it', async () => {
    const { tools, call, stderr } = await withPlugins({ ...stock, ...acme, ...deep }, 'acme').serve();
    const { description, title, annotations, inputSchema } = tools.stock_level;
    expect([description, title]).to.deep.equal(['From JSDoc.', 'none']);
    expect(annotations).to.deep.equal({ readOnlyHint: false, openWorldHint: false });
    expect(inputSchema.properties).to.deep.equal({
      sku: { type: 'string', pattern: '^A', description: 'From JSDoc.' },
      n: { type: 'integer', minimum: 5, maximum: 9 },
    });
    expect(stderr()).to.match(/"my-company" gives "sku" the type "boolean", which contradicts/);
    expect((await call('stock_level', { sku: 'A', n: 5 })).structuredContent).to.deep.equal({ sku: 'A' });
    expect((await call('stock_level', { sku: 'B', n: 5 })).isError).to.equal(true);
  });

  it('wins once the config puts it first, takes options, and is explained', async () => {
    const config = {
      parsers: { description: ['MY_COMPANY', '...'], parameter: ['myCompany', '...'] },
      plugins: { 'my-company': { options: { unit: 'kg' } } },
    };
    const app = withPlugins({ ...stock, ...acme, 'class2mcp.config.json': config }, 'acme');
    const [entry] = JSON.parse(await app.succeed(app.cli('explain', 'src', '--json'))).entries;
    expect(entry.location).to.include({ file: 'src/stock.ts' });
    expect(entry.fields).to.deep.include({ field: 'title', value: 'kg', parser: 'my-company', lost: [] });
    expect(entry.fields.find(({ field }) => field === 'description')).to.deep.equal({
      field: 'description',
      value: 'From Acme.',
      parser: 'my-company',
      lost: [
        { parser: 'jsdoc', value: 'From JSDoc.' },
        { parser: 'signature', value: 'Level' },
      ],
    });
    const said = await app.succeed(app.cli('explain', 'src', '--tool', 'stock_level'));
    expect(said).to.match(/schema\.minimum +my-company +1\n +mcptool +5 +\(lost\)/);
    expect(said).to.match(/result sku\n +description +my-company +"Acme output"/);
    await app.fails(['explain', 'src', '--tool', 'stock_levl'], /Did you mean "stock_level"/);
  });

  it('is not loaded once it is switched off, and a local one may be TypeScript', async () => {
    const app = withPlugins(
      {
        ...stock,
        ...deep,
        'tools/shout.ts': `import { defineParser } from '@class2mcp/core';
export default defineParser({ parseDescription: ({ name }): { title: string } => ({ title: name.toUpperCase() }) });`,
        'class2mcp.config.json': { plugins: { shout: './tools/shout.ts', deep: false } },
      },
      'deep',
    );
    expect(byName((await app.list()).tools).stock_level.title).to.equal('LEVEL');
  });

  it("may change and hand back the type's schema, which then adds only what is new", async () => {
    const app = project({
      'src/a.ts': `export interface User { /** Who. */ name: string; /** @mcpIgnore */ admin?: boolean }
export class A { /** @mcpTool */ add(user: User, code: string, note: string): void {} }`,
      'echo.js': `export default { parseParameter({ name, schema }) {
  if (name === 'code') schema.maxLength = 4;
  return { schema: { ...schema, $schema: 'http://json-schema.org/draft-07/schema#' } };
} };`,
      'class2mcp.config.json': { plugins: { echo: './echo.js' } },
    });
    const { user, code, note } = (await app.list()).tools[0].inputSchema.properties;
    expect(user.properties).to.deep.equal({ name: { type: 'string', description: 'Who.' } });
    expect([code, note]).to.deep.equal([{ type: 'string', maxLength: 4 }, { type: 'string' }]);
  });

  it("finds its mark inside a decorator of the project's own", async () => {
    const app = project({
      'src/offer.ts': `export const Offer = (): MethodDecorator => (target, key) => {
  Object.assign(target.constructor, { offered: key });
};
export const SafeOffer = (): MethodDecorator => Offer();`,
      'src/a.ts': `import { SafeOffer } from './offer.js';
export class A { @SafeOffer() open(): void {} shut(): void {} }`,
      'offer.js': `export default {
  marks: ['Offer'],
  parseDescription: ({ owner, name }) => (owner.offered === name ? { exposed: true } : undefined),
};`,
      'class2mcp.config.json': { plugins: { offer: './offer.js' } },
    });
    expect(names((await app.list()).tools)).to.deep.equal(['a_open']);
  });

  it('reads a decorator by its own name and package, and exposes what only that marks', async () => {
    const parser = `export default { marks: ['Offer'], parseDescription({ decorators: [use] }) {
      return use && { exposed: true, description: JSON.stringify(use) };
    } };`;
    const exports = { '.': { types: './index.d.ts', import: './index.js' }, './parser': { import: './parser.js' } };
    const app = withPlugins(
      {
        ...plugin('marks', 'marks', parser, { type: 'module', exports, class2mcp: { plugins: { m: 'marks/parser' } } }),
        'node_modules/marks/index.js': 'export const Offer = () => () => {};',
        'node_modules/marks/index.d.ts': 'export declare function Offer(...args: unknown[]): MethodDecorator;',
        'src/shared.ts': `export { Offer as Shared } from 'marks';`,
        'src/depot.ts': `import { Shared as Mine } from './shared.js';
export class Depot { @Mine({ a: [1] }) open(): void {} shut(): void {} }`,
      },
      'marks',
    );
    const { tools } = await app.list();
    expect(names(tools)).to.deep.equal(['depot_open']);
    expect(JSON.parse(tools[0].description)).to.deep.equal({ name: 'Offer', from: 'marks', args: [{ a: [1] }] });
  });
});

describe('a bad plugin', () => {
  const faults = {
    throws: [
      `{ parseDescription() { throw new Error('oops'); } }`,
      /stock\.ts:\d+:\d+ {2}Stock\.level\n.*threw: oops \(at node_modules\/bad-pkg\/parser\.js:1:/,
    ],
    'gives a wrong type': ['{ parseDescription: () => ({ description: 42 }) }', /"description" must be of type string/],
    'gives an unknown field': ['{ parseParameter: () => ({ requird: true }) }', /Did you mean "required"/],
    'is async': ['{ async parseDescription() {} }', /returned a promise/],
    'gives a schema that is no JSON': ['{ parseParameter: () => ({ schema: { pattern: /a/ } }) }', /"pattern" holds/],
    'is no parser': ['42', /neither a parser nor a function/],
    'is a class': ['class { parseDescription() {} }', /Export an instance/],
    'misspells a hook': ['{ parseDescription() {}, parseParamter() {} }', /Did you mean "parseParameter"/],
    'fails to start': [`async () => { throw new Error('no licence'); }`, /no licence/],
  };
  for (const [title, [code, pattern]] of Object.entries(faults)) {
    it(`that ${title} stops the start, naming its package`, async () => {
      const app = withPlugins({ ...stock, ...plugin('bad-pkg', 'bad', `module.exports = ${code};`) }, 'bad-pkg');
      await app.fails(['list', 'src'], /"bad" of the package bad-pkg/, pattern);
    });
  }

  it("that takes a built-in parser's id does not replace it", async () => {
    const files = { ...stock, ...plugin('p', 'Tool', 'module.exports = { parseDescription() {} };') };
    await project(files, { manifest: { dependencies: { p: '*' } } }).fails(['list', 'src'], /duplicate-parser/);
  });

  it('that cannot take the options it is given stops the start', async () => {
    const config = { plugins: { p: { from: './parser', options: { unit: 'kg' } } } };
    const files = { 'parser/index.js': 'export default { parseDescription() {} };', 'class2mcp.config.json': config };
    await project({ ...stock, ...files }).fails(['list', 'src'], /gives it options/);
  });

  it('that is missing, or repeats an id, stops the start', async () => {
    const missing = plugin('p', 'gone', '', { class2mcp: { plugins: { gone: './gone.js' } } });
    await withPlugins({ ...stock, ...missing }, 'p').fails(['list', 'src'], /"gone" of the package p is missing/);
    const rivals = withPlugins({ ...stock, ...acme, ...plugin('rival', 'MyCompany', '') }, 'acme', 'rival');
    await rivals.fails(['list', 'src'], /package acme, one of the package rival/);
  });
});
