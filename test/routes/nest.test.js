import { expect } from 'chai';
import { connectHttp, text } from '../support/clients.js';
import { command } from '../support/project.js';
import { fixture, listenWith, projectOn, valueOf } from './applications.js';

describe('the routes of a Nest application', () => {
  let app;
  before(() => (app = projectOn('nest', fixture('nest'))));

  function serving(variables) {
    const served = {};
    before(async () => {
      served.process = await listenWith(app, variables, command, 'serve', '--port', '0');
      Object.assign(served, await connectHttp(served.process.url, { headers: { 'x-role': 'admin' } }));
      served.value = async (...call) => valueOf(await served.call(...call));
      served.schema = (tool) => served.tools[tool].inputSchema;
    });
    return served;
  }

  function findsItsRoutes(served) {
    it("applies the global prefix, its exclusions and a module's path", async () => {
      expect(await served.value('public_list')).to.equal('public /api/reports');
      expect(await served.value('staff_list')).to.equal('staff /api/staff/reports');
      expect(await served.value('health_check')).to.equal('/health');
    });
    it('reaches each version of a path', async () => {
      expect([await served.value('books_list_old'), await served.value('books_list_new')]).to.deep.equal([
        'one',
        'two',
      ]);
    });
    it("reaches an inherited route, and a host's", async () => {
      expect(await served.value('books_find_one', { id: 'é 1' })).to.deep.equal({ id: 'é 1' });
      expect(await served.value('tenant_name')).to.equal('admin');
    });
    it('keeps an excluded controller out of reach', async () => {
      expect(text(await served.call('books_find_one', { id: 'drafts' }))).to.match(/another route/);
    });
    it('fills a wildcard, but not with dots', async () => {
      expect(await served.value('arguments_wildcard', { path: 'a/b c' })).to.equal('/api/arguments/files/a/b%20c');
      expect((await served.call('arguments_wildcard', { path: '../supplied' })).isError).to.equal(true);
    });
    it('sends a query that its pipes can read', async () => {
      expect(await served.value('arguments_listing', { sort: [{ by: 'age' }] })).to.deep.equal({
        sort: [{ by: 'age' }],
      });
      expect(await served.value('arguments_tags', { tag: ['a', 'b&c'] })).to.deep.equal({ tags: ['a', 'b&c'] });
    });
    it('leaves what the server supplies to the server', async () => {
      expect(served.schema('arguments_supplied').properties).to.deep.equal({});
      expect(await served.value('arguments_supplied')).to.deep.equal({ ip: '127.0.0.1' });
    });
  }

  describe('on Fastify, with versions in a header', () =>
    findsItsRoutes(serving({ PLATFORM: 'fastify', VERSIONING: 'header' })));

  describe('on Express with nested queries, and versions in the media type', () => {
    const served = serving({ PLATFORM: 'extended', VERSIONING: 'media' });
    findsItsRoutes(served);

    it('sends an object and a list of one in brackets', async () => {
      expect(await served.value('arguments_listing', { range: { from: 1 } })).to.deep.equal({ range: { from: '1' } });
      expect(await served.value('arguments_tags', { tag: ['a'] })).to.deep.equal({ tags: ['a'] });
    });
  });

  describe('on Express, with versions in the path', () => {
    const served = serving({});
    findsItsRoutes(served);

    it('refuses a route that an excluded one shadows', async () => {
      expect(text(await served.call('twin_drafts'))).to.match(/SecretsController\.drafts takes its requests first/);
    });
    it("sweeps in a controller that the project's own decorators make", async () => {
      expect(await served.value('authors_list')).to.deep.equal(['wrapped']);
    });
    it('refuses an object in a query that would arrive as text', async () => {
      expect(text(await served.call('arguments_listing', { range: { from: 1 } }))).to.match(/^range: .*no objects/);
    });
    it('flattens a body and a query, and sends the names that the application knows', async () => {
      const sent = await served.value('arguments_flat', { id: 1, unit_price: 2, label: 'x', page: 3 });
      expect(sent).to.deep.equal({ item: { id: 1, unit_price: 2, ttl: 'x' }, listing: { page: '3' } });
    });
    it('nests a body whose names collide', async () => {
      const sent = await served.value('arguments_colliding', { id: 'a', item: { id: 1, unit_price: 2, label: 'x' } });
      expect(sent).to.deep.equal({ id: 'a', item: { id: 1, unit_price: 2, ttl: 'x' } });
    });
    it('names apart a path variable and a query key', async () => {
      expect(await served.value('arguments_twice', { id: 'a', other: 'b' })).to.deep.equal({ id: 'a', other: 'b' });
    });
    it('sends keyed bodies, an empty one too, and a list', async () => {
      const user = { name: 'a' };
      expect(await served.value('arguments_keyed', { user, note: 'b' })).to.deep.equal({ user, text: 'b' });
      expect(await served.value('arguments_keyed')).to.deep.equal({});
      expect(await served.value('arguments_list', { ids: [1, 2] })).to.deep.equal([1, 2]);
    });
    it('requires each path variable, however the method takes it', async () => {
      expect(served.schema('arguments_untyped').required).to.deep.equal(['shop', 'shelf']);
      const sent = await served.value('arguments_untyped', { shop: 'a', shelf: 'b', query: { c: 'd' } });
      expect(sent).to.deep.equal({ params: { shop: 'a', shelf: 'b' }, query: { c: 'd' } });
      expect(served.schema('arguments_typed').properties).to.deep.equal({
        shop: { type: 'string' },
        shelf: { type: 'number' },
      });
      expect(await served.value('arguments_loaded', { id: '7' })).to.deep.equal({ loaded: '7' });
    });
    it("sorts the arguments of a tool's own input", async () => {
      const sent = await served.value('arguments_own', { id: 'a', dry: 'yes', size: 2 });
      expect(sent).to.deep.equal({ id: 'a', dry: 'yes', body: { size: 2 } });
    });
    it('takes the arguments that only Swagger shows', async () => {
      expect(served.schema('documented_login')).to.deep.include({
        properties: { username: { type: 'string', description: 'The account.' }, code: { type: 'number' } },
        required: ['username'],
      });
      expect(await served.value('documented_login', { username: 'a' })).to.deep.equal({ username: 'a' });
      expect(served.schema('documented_pages').properties).to.deep.equal({
        book: { type: 'number', description: 'Its number.' },
        size: { type: 'string', description: 'Lines on a page.' },
        order: { type: 'string', enum: ['asc', 'desc'] },
      });
      expect(await served.value('documented_pages', { book: 1, order: 'asc' })).to.equal(
        '/api/documented/pages/1?order=asc',
      );
    });
    it("turns Swagger's forms into JSON Schema", async () => {
      const { description, inputSchema } = served.tools.documented_send;
      expect(description).to.equal('Sends a parcel.\n\nIt leaves today.');
      expect(inputSchema.properties).to.have.all.keys('weight', 'note', 'ways');
      expect(inputSchema.properties.weight).to.deep.equal({ type: 'integer', exclusiveMaximum: 30, examples: [2] });
      expect(inputSchema.properties.ways).to.deep.include({
        minItems: 1,
        items: { type: 'string', enum: ['air', 'sea'] },
      });
      const parcel = { weight: 1, note: null, ways: ['air'] };
      expect(await served.value('documented_send', parcel)).to.deep.equal(parcel);
      expect((await served.call('documented_send', { ...parcel, note: 'too long' })).isError).to.equal(true);
    });
    it('gives hints and a description from the verb and the path', () => {
      const { books_find_one: find, arguments_colliding: put } = served.tools;
      expect(find).to.deep.include({
        description: 'Books: find one (GET /books/:id).',
        annotations: { readOnlyHint: true },
      });
      expect(find).not.to.have.property('outputSchema');
      expect(put.annotations).to.deep.equal({ readOnlyHint: false, idempotentHint: true });
    });
    it('names each route that it cannot serve, and no other', async () => {
      expect(served.tools).not.to.have.any.keys('arguments_upload', 'arguments_events', 'documented_old');
      const warnings = [...served.process.stderr.matchAll(/(\w+\.\w+)\n.*\[([\w-]+)\]/g)].map(([, ...said]) =>
        said.join(' '),
      );
      expect(warnings).to.have.members([
        'ArgumentsController.upload unsupported-route',
        'ArgumentsController.events unsupported-route',
        'ArgumentsController.supplied missing-input',
        'ForgottenController.list route-not-mounted',
      ]);
      expect(served.tools).not.to.have.property('forgotten_list');
    });
    it('reports a redirect, sends an image and masks a 500', async () => {
      expect(text(await served.call('responses_moved'))).to.match(/301.*\/elsewhere/);
      expect((await served.call('responses_image')).content).to.deep.equal([
        { type: 'image', mimeType: 'image/png', data: 'iVBORw==' },
      ]);
      expect(text(await served.call('responses_broken'))).not.to.match(/swordfish|HTTP 500/);
    });
    it('never sends a property marked @McpIgnore', async () => {
      expect(await served.value('responses_animal')).to.deep.equal({
        data: [{ name: 'Rex', legs: 4, keeper: { id: 1 } }],
      });
    });
  });
});

describe('a controller that cannot be served', () => {
  const imports = `import { McpResource, McpTool } from '@class2mcp/core';\nimport { Controller, Get } from '@nestjs/common';\n`;
  const controller = (source, more) => projectOn('nest', { 'src/a.ts': imports + source, ...more });

  it('stops the start for a clash, and for a mark on what is no route', () =>
    controller(`
      @Controller('a') export class First { @McpTool() @Get(':id') one() {} @McpTool() helper() {} }
      @Controller('A') export class Second { @McpTool() @Get(':name') two() {} @McpResource({ uri: 'a://b' }) @Get() all() {} }
    `).fails(
      ['list', 'src'],
      /First\.one and Second\.two .*route-clash/,
      /First\.helper\n.*not-a-route/,
      /Second\.all\n.*not-a-route/,
    ));

  it("stops the start for another framework's controller, whose guards a direct call would skip", () =>
    controller(`import { controller } from 'other-web';\n@controller() export class Other { @McpTool() one() {} }`, {
      'node_modules/other-web/package.json': { name: 'other-web' },
      'node_modules/other-web/index.js': 'exports.controller = () => () => {};',
      'node_modules/other-web/index.d.ts': 'export declare function controller(): ClassDecorator;',
    }).fails(['list', 'src'], /Other\.one\n.*@controller on the class Other.*skipped-guard/));

  it('stops the start without `routes`, even when a decorator of its own makes it a controller', () =>
    controller(`
      const Api = (path: string): ClassDecorator => Controller(path);
      @Api('a') export class Hidden { @McpTool() @Get() one() {} }
    `).fails(['serve', 'src'], /Hidden\.one/, /routes-missing/));

  it('stops the start when no plugin reads routes', () =>
    controller(`@Controller() export class Bare { @McpTool() @Get() one() {} }`, {
      'package.json': { name: 'bare', version: '1.0.0', dependencies: { '@class2mcp/parsers-jsdoc': '*' } },
      'main.mjs': `import { createMcpApp } from '@class2mcp/core';\nawait createMcpApp({ scan: ['src'] });`,
    })
      .node('main.mjs')
      .then(({ stderr }) => expect(stderr).to.match(/Bare\n.*no-route-reader/)));
});
