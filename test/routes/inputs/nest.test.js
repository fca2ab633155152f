import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { connectHttp, text } from '../../support/clients.js';
import { command } from '../../support/project.js';
import {
  expectSameAsRest,
  form,
  isNoHeader,
  isNoSegment,
  json,
  multipart,
  path,
  projectOf,
  query,
  serve,
} from './served.js';

const ON_EVERY_PLATFORM = {
  crates_pack: { request: ({ shelf, ...crate }) => [path`/crates/${shelf}`, json(crate)], validated: true },
  crates_search: {
    request: ({ tags, where, ...rest }) => [
      `/crates${query({ ...rest, tags: tags?.join(), where: where && JSON.stringify(where) })}`,
    ],
    refuses: ({ tags }) => tags?.some((tag) => tag.includes(',')),
    validated: true,
  },
  lenient_pack: { request: (crate) => ['/lenient/crate', json(crate)], validated: true },
  kites_add: { request: (kite) => ['/kites', json(kite)], validated: true },
  kites_piped: { request: (kite) => ['/kites/piped', json(kite)], validated: true },
  kites_search: { request: (search) => [`/kites${query(search)}`], validated: true },
  yard_item: {
    request: ({ id, q }) => [path`/yard/items/${id}` + query({ q })],
    refuses: ({ id }) => isNoSegment(id),
    echoes: true,
  },
  yard_span: {
    request: ({ from, to }) => [path`/yard/span/${from}-${to}`],
    refuses: ({ from, to }) => isNoSegment(from) || isNoSegment(to) || (from + to).includes('-'),
    echoes: true,
  },
  yard_form: {
    request: (values) => [
      '/yard/form',
      { ...form(values), headers: { 'content-type': 'application/x-www-form-urlencoded' } },
    ],
  },
  yard_draw: {
    request: ({ sheet, pen, ...body }) => [path`/yard/draw/${sheet}` + query({ pen }), json(body)],
    refuses: ({ sheet }) => isNoSegment(sheet),
    echoes: true,
  },
  yard_save: {
    request: (values) => ['/yard/save', { method: 'PUT', headers: { ...values, 'x-shop': 'north' } }],
    refuses: (values) => Object.values(values).some(isNoHeader),
  },
};

const uploading = (address) => ({ request: (values) => [address, multipart(values)], echoes: true });
const FILE = { name: 'a.txt', text: 'a' };

describe('the inputs of Nest routes', () => {
  let app;
  before(() => {
    app = projectOf('nest', {
      'inbox/deep/a.csv': 'a,b',
      'inbox/.env': 'secret',
      'inbox/large': 'x'.repeat(100_001),
      'outside.txt': 'secret',
    });
    symlinkSync(join(app.dir, 'outside.txt'), join(app.dir, 'inbox/link.txt'));
    symlinkSync(app.dir, join(app.dir, 'inbox/up'));
    symlinkSync(join(app.dir, 'inbox/.env'), join(app.dir, 'inbox/env.txt'));
  });

  function serving(PLATFORM, rows) {
    const served = {};
    before(async () => Object.assign(served, await serve(app, { PLATFORM })));
    for (const [tool, row] of Object.entries(rows))
      it(`gives ${tool} what REST does`, () => expectSameAsRest(served, tool, row));
    return served;
  }

  describe('on Express', () => {
    const served = serving('express', {
      ...ON_EVERY_PLATFORM,
      albums_cover: uploading('/albums/cover'),
      albums_pages: uploading('/albums/pages'),
      albums_sides: uploading('/albums/sides'),
      albums_note: uploading('/albums/note'),
    });
    const offered = (tool) => Object.keys(served.schema(tool).properties);

    it("publishes the input side of a zod DTO, and of a pipe's schema", async () => {
      for (const tool of ['kites_add', 'kites_piped']) {
        const { properties, required } = served.schema(tool);
        expect(required).to.deep.equal(['name']);
        expect(properties.name).to.include({ minLength: 2, description: 'What it is called.' });
        expect(properties.tails).to.include({ type: 'integer', maximum: 5, default: 1 });
        expect(await served.value(tool, { name: 'Ada', colours: 'a,b' })).to.deep.equal({
          name: 'Ada',
          tails: 1,
          colours: ['a', 'b'],
        });
      }
    });
    it("takes text for a key that the project's own pipe makes an object of", async () => {
      expect(await served.value('yard_fit', { size: '3x4' })).to.deep.equal({ width: 3, height: 4 });
    });
    it('requires what validators and documentation demand, and otherwise what the type does', () => {
      expect(served.schema('crates_pack').required).to.deep.equal(['shelf', 'code', 'way']);
      expect(served.schema('crates_search').required).to.deep.equal(['term']);
      expect(served.schema('lenient_pack').required).to.deep.equal(['code']);
      expect(served.schema('lenient_badge').required).to.deep.equal(['code']);
      expect(served.schema('crates_replace').required).to.deep.equal(['heading', 'author']);
    });
    it('makes a whole body optional with partial, for that tool alone', async () => {
      const notes = { author: { name: 'a' } };
      expect(await served.value('crates_amend', notes)).to.deep.equal(notes);
      expect(await served.refusal('crates_replace', notes)).to.match(/heading/);
    });
    it('takes what the whitelist drops, but does not offer it', async () => {
      expect(offered('crates_pack')).not.to.include('origin');
      expect(offered('lenient_pack')).to.include('origin');
      expect(await served.value('crates_pack', { shelf: 1, code: 'a', way: 'air', origin: 'b' })).not.to.have.property(
        'origin',
      );
    });
    it("keeps the documentation's bounds and defaults", () => {
      expect(served.schema('crates_page')).not.to.have.property('required');
      expect(served.schema('crates_page').properties).to.deep.equal({
        page: { type: 'integer', default: 1 },
        size: { type: 'integer', minimum: 5, maximum: 80, default: 10 },
        sort: { type: 'string', enum: ['new', 'old'], default: 'new' },
      });
      expect(served.schema('crates_search').properties.limit).to.include({ minimum: 1, maximum: 50, default: 20 });
    });
    it("offers what the request's type says, and nothing else of the request", () => {
      expect(offered('yard_draw')).to.have.members(['sheet', 'title', 'pen']);
      expect(offered('yard_sketch')).to.have.members(['title', 'pen']);
      expect(offered('yard_mine')).to.deep.equal(['title']);
    });
    it("applies an operation's documentation to the keys of a typed query, and to a number that is taken as text", async () => {
      const limit = { type: 'integer', minimum: 1, default: 2 };
      expect(served.schema('documented_whole')).to.deep.include({
        properties: { limit, term: { type: 'string' } },
        required: ['term'],
      });
      expect(served.schema('documented_plain')).to.deep.include({
        properties: { limit: { type: 'number' } },
        required: ['limit'],
      });
      expect(served.schema('documented_text').properties).to.deep.equal({ limit });
      for (const given of [3, '3'])
        expect(await served.value('documented_text', { limit: given })).to.deep.equal({ limit: '3' });
    });
    it('keeps the rules of a documented body at any depth', async () => {
      const tree = { name: 'a', folders: [{ name: 'b', folders: [{ name: 'c' }] }] };
      expect(await served.value('documented_tree', tree)).to.deep.equal(tree);
      tree.folders[0].folders[0].name = 'long';
      expect(await served.refusal('documented_tree', tree)).to.match(/folders\[0]\.folders\[0]\.name/);
      expect(served.schema('documented_nested').required).to.deep.equal(['user']);
      expect(served.schema('documented_nested').properties.user).to.deep.include({
        properties: { name: { type: 'string', minLength: 2 } },
        required: ['name'],
      });
    });
    it("demands what Nest's own pipes do", () => {
      expect(served.schema('documented_piped')).to.deep.include({
        properties: { order: { type: 'string', enum: ['up', 'down'] }, page: { type: 'integer' } },
        required: ['order', 'page'],
      });
    });
    it('gives a transform or a pipe the text that it expects, in a JSON body too', async () => {
      const wall = { tags: ['a', 'b'], place: { floor: 1 }, hosts: ['a', 'b'], paints: [{ colours: ['a,b', 'c'] }] };
      expect(await served.value('walls_build', { ...wall, size: '3x4' })).to.deep.equal({
        ...wall,
        size: { sides: ['3', '4'] },
      });
      expect(await served.value('walls_ids', { ids: ['a', 'b'] })).to.deep.equal({ ids: ['a', 'b'] });
      for (const tags of [['a,b'], []])
        expect(await served.refusal('walls_build', { tags })).to.match(/^tags: .*splits/);
    });
    it('does not list a swept route that no module has', () => expect(served.tools).not.to.have.property('scans_one'));
    it('takes a whole number for text in a path or a query', async () => {
      expect(await served.value('yard_item', { id: 7, q: 8 })).to.deep.equal({ id: '7', q: '8' });
    });
    it('keeps apart two dates in one segment', async () => {
      const dates = { from: '2031-01-01', to: '2031-02-02' };
      expect(await served.value('yard_span', dates)).to.deep.equal(dates);
    });
    it('refuses a list whose end the parser would cut', async () => {
      expect(await served.value('yard_count', { i: Array(1000).fill('a') })).to.deep.equal({ count: 1000 });
      expect(await served.refusal('yard_count', { i: Array(1001).fill('a') })).to.match(/^i: .*not sent/);
    });
    it('writes each style of OpenAPI', async () => {
      expect(await served.value('yard_styles', { commas: ['a', 'b'] })).to.equal('/yard/styles?commas=a,b');
      expect(await served.value('yard_styles', { pipes: ['a', 'b'] })).to.equal('/yard/styles?pipes=a|b');
      expect(await served.value('yard_styles', { deep: { a: 'b' } })).to.equal('/yard/styles?deep[a]=b');
      expect(await served.refusal('yard_styles', { commas: ['a,b'] })).to.match(/splits it at ","/);
    });
    it('lets ParseArrayPipe split no item', async () => {
      for (const ids of [['a'], ['a;b', 'c']]) expect(await served.value('yard_split', { ids })).to.deep.equal({ ids });
      expect(await served.refusal('yard_split', { ids: ['a;b'] })).to.match(/splits it at ";"/);
    });
    it('refuses an object that would arrive as text, unless a pipe may parse it', async () => {
      const values = { filter: { a: 'b' } };
      expect(await served.refusal('yard_filter', values)).to.match(/reads no objects/);
      expect(await served.value('piped_filter', values)).to.deep.equal(values);
    });
    it('sends a string as text to a text parser', async () => {
      expect(await served.value('yard_text', { text: '"é"' })).to.deep.equal({
        text: '"é"',
        type: 'text/plain; charset=utf-8',
      });
    });
    it('offers the listed headers in lower case, and lets none replace one of the server', async () => {
      expect(offered('yard_save')).to.have.members(['if-match', 'x-trace']);
      expect(served.schema('yard_save').required).to.deep.equal(['if-match']);
      expect(served.schema('yard_save').properties['if-match'].description).to.equal('The revision.');
      expect(await served.refusal('yard_save', { 'if-match': 'a', 'x-shop': 'south' })).to.match(/x-shop/);
      expect(await served.refusal('yard_save', { 'if-match': 'a', 'x-trace': 'b', 'x-user': 'c' })).to.match(/x-user/);
      expect(await served.refusal('yard_region', { 'x-region': 'west' })).to.match(/the server sets/);
      expect(await served.refusal('yard_save', { 'if-match': 'a\r\nx-user: b' })).to.match(/printable ASCII/);
    });
    it('names each file by its form field', () => {
      expect(served.schema('albums_cover').required).to.have.members(['caption', 'picture']);
      expect(served.schema('albums_cover').properties.picture.description).to.equal('The front.');
      expect(served.schema('albums_pages').properties.pages).to.include({ type: 'array', maxItems: 3 });
      expect(served.schema('albums_note').required).to.deep.equal(['title']);
      expect(served.tools).to.have.property('albums_maybe').and.not.have.property('albums_unknown');
    });
    it("keeps a file's name as text", async () => {
      for (const name of ['é 😀.txt', 'a"; name="b', "100% (it's)"]) {
        expect((await served.value('albums_note', { title: 'a', scan: { name, text: '' } })).scan.name).to.equal(name);
      }
    });
    it('refuses a name that multer would decode', async () => {
      expect(await served.refusal('albums_pages', { pages: [{ ...FILE, name: 'a%0Ab' }] })).to.match(/would decode/);
    });
    it('refuses what is no file', async () => {
      const faults = [
        { name: 'a\r\nb' },
        { name: '../a' },
        { mimeType: 'a/b\r\nc: d' },
        { base64: 'YQ==' },
        { text: undefined },
        { text: undefined, base64: '*' },
      ];
      for (const fault of faults)
        expect(await served.refusal('albums_pages', { pages: [{ ...FILE, ...fault }] })).to.match(/The file /);
    });
    it("leaves multer's limits to hold", async () => {
      expect(
        await served.refusal('albums_cover', { caption: 'a', picture: { name: 'a', text: 'a'.repeat(1001) } }),
      ).to.match(/^HTTP 413/);
    });
    it('gives a direct method a File and a Blob', async () => {
      const result = await served.value('desk_read', {
        file: FILE,
        more: [{ path: 'deep/a.csv' }, { name: 'b', base64: 'w6k=' }],
      });
      expect(result).to.deep.equal({ name: 'a.txt', type: 'text/plain', texts: ['a', 'a,b', 'é'] });
    });
    it('reads a path below the folder', async () => {
      for (const path of ['deep/a.csv', join(app.dir, 'inbox/deep/a.csv')]) {
        const { pages } = await served.value('albums_pages', { pages: [{ path, mimeType: 'text/csv' }] });
        expect(pages).to.deep.equal([{ name: 'a.csv', mimeType: 'text/csv', base64: btoa('a,b') }]);
      }
    });
    it('reads no dot-file, nothing outside the folder, and nothing past the limit', async () => {
      const paths = [
        '../outside.txt',
        join(app.dir, 'outside.txt'),
        'link.txt',
        'up/outside.txt',
        '.env',
        'env.txt',
        'deep',
        'none',
        'a\0',
      ];
      for (const path of paths)
        expect(await served.refusal('albums_pages', { pages: [{ path }] }), path).to.match(
          /is no file in the server's folder/,
        );
      expect(await served.refusal('albums_pages', { pages: [{ path: 'large' }] })).to.match(/maxMessageBytes/);
    });
  });

  describe('on Fastify', () => {
    const served = serving('fastify', {
      ...ON_EVERY_PLATFORM,
      scans_one: uploading('/scans/one'),
      scans_many: uploading('/scans/many'),
    });

    it('sends a string as text', async () =>
      expect(await served.value('yard_text', { text: '"a"' })).to.include({ text: '"a"' }));
  });

  describe('on Express with nested queries, from a built catalog, over HTTP', () => {
    let call, tools;
    before(async () => {
      await app.succeed(app.cli('build', '--out', 'built/catalog.ts'));
      app.write({
        'built.config.ts': `import catalog from './built/catalog.js';
          import config from './class2mcp.config.js';
          export default { ...config, catalog };`,
      });
      const setting = `data:text/javascript,process.env.PLATFORM='extended'`;
      const { url } = await app.listen(
        '--import',
        setting,
        command,
        'serve',
        '--config',
        'built.config.ts',
        '--port',
        '0',
      );
      ({ call, tools } = await connectHttp(url));
    });

    it('takes files, headers and a partial body, and is held against the application', async () => {
      const value = async (...given) => (await call(...given)).structuredContent;
      expect((await value('albums_pages', { pages: [FILE] })).pages[0].base64).to.equal(btoa('a'));
      expect(await value('yard_save', { 'if-match': 'a' })).to.include({ revision: 'a' });
      expect(await value('crates_amend', { heading: 'a' })).to.deep.equal({ heading: 'a' });
      expect(await value('walls_build', { tags: ['a', 'b'] })).to.deep.equal({ tags: ['a', 'b'] });
      expect(tools.crates_pack.inputSchema.properties).not.to.have.property('origin');
      expect(tools).not.to.have.property('scans_one');
    });
    it('sends an object in brackets, unless the parser would drop a key of it', async () => {
      expect((await call('yard_filter', { filter: { a: 'b&c' } })).structuredContent).to.deep.equal({
        filter: { a: 'b&c' },
      });
      for (const key of ['0', 'a[b]'])
        expect(text(await call('yard_filter', { filter: { [key]: 'b' } }))).to.match(/^filter: /);
    });
    it('sends a string as JSON to a parser that takes one', async () => {
      expect((await call('yard_text', { text: 'a' })).structuredContent).to.deep.equal({
        text: 'a',
        type: 'application/json',
      });
    });
    it('reads no path for a caller over HTTP', async () => {
      expect(text(await call('albums_pages', { pages: [{ path: 'deep/a.csv' }] }))).to.match(/only the owner/);
    });
  });

  it('has check and explain say what a route needs and its tool lacks', async () => {
    const [check, explain] = await Promise.all([app.cli('check'), app.cli('explain')]);
    const said = check.stdout + check.stderr;
    const lacking = {
      'YardController.blind': /reads its body from the request/,
      'YardController.signed': /needs the header "x-signature"/,
      'YardController.described': /"x-locale" is described as an argument/,
      'AlbumsController.maybe': /optional file whose form field is not known/,
      'AlbumsController.unknown': /a file whose form field is not known/,
    };
    for (const [method, message] of Object.entries(lacking)) {
      expect(said).to.match(new RegExp(`${method}[^]{0,120}${message.source}`));
      expect(explain.stdout).to.match(message);
    }
    expect(said.match(/missing-input/g)).to.have.length(3);
  });

  it('refuses each header that a model must never give', async () => {
    const never = [
      'Authorization',
      'cookie',
      'Host',
      'content-length',
      'X-HTTP-Method-Override',
      'x_api_key',
      'X-Forwarded-For',
      'Forwarded',
      'accept-version',
      'x-tenant',
      'a b',
    ];
    const options = {
      expose: 'routes',
      headerArguments: never,
      routes: { url: 'http://127.0.0.1', forwardHeaders: ['X-Tenant'] },
    };
    app.write({ 'never.json': options });
    const said = await app.fails(['list', 'src/yard.ts', '--config', 'never.json']);
    expect(
      [...said.matchAll(/"(.*)" in `headerArguments`.*invalid-header-argument/g)].map(([, name]) => name),
    ).to.deep.equal(never.map((name) => name.toLowerCase()));
  });
});
