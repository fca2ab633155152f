import { join } from 'node:path';
import { expect } from 'chai';
import { connectHttp, text } from '../support/clients.js';
import { command, root } from '../support/project.js';
import { bearer, copyOf, expectSameAnswer, listenWith, valueOf } from './applications.js';

const ROLES = ['anonymous', 'reader', 'admin'];

/** Each row: the tool, its arguments, the REST request, its body, and the status for each role. */
function behavesAsRest(rows, start, tokenOf = async (_origin, role) => role) {
  const callers = {};
  before(async () => {
    const { url } = await start();
    for (const role of ROLES) {
      const token = role === 'anonymous' ? undefined : await tokenOf(url, role);
      callers[role] = { origin: url, token, session: await connectHttp(url, { headers: bearer(token) }) };
    }
  });
  for (const [index, role] of ROLES.entries()) {
    it(`answers ${role} on every route as REST does`, async () => {
      for (const row of rows) expect(await expectSameAnswer(callers[role], row), row[2]).to.equal(row[4][index]);
    });
  }
  return callers;
}

/** Adds a second entry point, which starts as the example's own does but from a built catalog. */
async function buildWithCatalog(app, main) {
  await app.succeed(app.cli('build', '--out', 'src/catalog.ts'));
  const built = main.replaceAll('createMcpApp({', 'createMcpApp({ catalog,');
  app.write({ 'src/built.ts': `import catalog from './catalog.js';\n${built}` });
  await app.tsc();
}

const mainOf = (app) => app.succeed(app.node('-p', `fs.readFileSync('src/main.ts', 'utf8')`));

describe('the Nest example', () => {
  const user = { login: 'new', email: 'new@example.com' };
  const rows = [
    ['articles_search', {}, 'GET /api/v1/articles', undefined, [200, 200, 200]],
    [
      'articles_search',
      { q: 's & p', limit: 1 },
      'GET /api/v1/articles?q=s%20%26%20p&limit=1',
      undefined,
      [200, 200, 200],
    ],
    ['articles_find_one', { id: 2 }, 'GET /api/v1/articles/2', undefined, [200, 200, 200]],
    ['articles_find_one', { id: 9 }, 'GET /api/v1/articles/9', undefined, [404, 404, 404]],
    ['users_me', {}, 'GET /api/v1/users/me', undefined, [401, 200, 200]],
    ['users_find_one', { login: 'admin' }, 'GET /api/v1/users/admin', undefined, [401, 200, 200]],
    ['users_find_one', { login: 'a/b?c' }, 'GET /api/v1/users/a%2Fb%3Fc', undefined, [401, 404, 404]],
    ['users_create', user, 'POST /api/v1/users', user, [401, 403, 201]],
    ['users_update', { login: 'new', role: 'admin' }, 'PATCH /api/v1/users/new', { role: 'admin' }, [401, 403, 200]],
    ['users_remove', { login: 'new' }, 'DELETE /api/v1/users/new', undefined, [401, 403, 204]],
  ];
  const signIn = async (origin, login) => {
    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ email: `${login}@example.com`, password: `${login}-password` }),
    };
    return (await (await fetch(new URL('/api/v1/auth/login', origin), request)).json()).accessToken;
  };
  let app;
  before(async () => {
    app = copyOf('nest');
    app.write({
      // Callers send the application's own tokens here, and are asked nothing.
      'bearer.config.json': {
        scan: ['src'],
        expose: 'routes',
        exclude: ['AuthController.*'],
        routes: { entry: 'src/main.ts' },
      },
      'built.js': `require('@class2mcp/core').createMcpApp({
  catalog: () => import('./dist/catalog.js'),
  routes: { entry: 'dist/main.js', mount: true },
});`,
    });
    await app.succeed(app.cli('build', '--out', 'src/catalog.ts', '--config', 'bearer.config.json'));
    await app.tsc();
  });

  for (const [title, PLATFORM, ...main] of [
    ['on Express', 'express', command, 'serve', '--mount', '--config', 'bearer.config.json'],
    ['on Fastify, from a built catalog', 'fastify', 'built.js'],
  ]) {
    describe(title, () => {
      const callers = behavesAsRest(rows, () => listenWith(app, { PLATFORM }, ...main), signIn);

      it('has a tool for each documented route, and for the marked provider', () => {
        const wanted = new Set([...rows.map(([tool]) => tool), 'articles_tags']);
        expect(callers.reader.session.tools).to.have.all.keys([...wanted]);
      });
      it("applies the application's serialiser", async () => {
        const me = valueOf(await callers.reader.session.call('users_me'));
        expect(me).to.deep.equal({ login: 'reader', email: 'reader@example.com', role: 'reader' });
      });
      it('keeps a hidden route out of reach', async () => {
        for (const login of ['export', 'EXPORT', 'me']) {
          expect(text(await callers.admin.session.call('users_find_one', { login }))).to.match(/another route/);
        }
      });
      it('calls a provider of the container', async () => {
        expect(valueOf(await callers.anonymous.session.call('articles_tags'))).to.deep.equal(['nest', 'security']);
      });
    });
  }

  it("reaches a running application by its URL, with the server's own credential and never the caller's", async () => {
    const { origin } = new URL((await listenWith(app, {}, 'built.js')).url);
    const [own, callers] = [await signIn(origin, 'reader'), await signIn(origin, 'admin')];
    const routes = `{ url: '${origin}', prefix: '/api/v1', headers: () => (${JSON.stringify(bearer(own))}) }`;
    app.write({
      'remote.config.mjs': `export default { expose: 'routes', include: ['UsersController.*'], exclude: ['*Service.*'], routes: ${routes} };`,
    });
    const { call } = await connectHttp((await app.http('--config', 'remote.config.mjs')).url, {
      headers: bearer(callers),
    });
    expect(valueOf(await call('users_me'))).to.include({ login: 'reader' });
    expect(text(await call('users_find_one', { login: 'export' }))).to.match(/another route/);
  });

  it('serves from the config file alone, with no port open', async () => {
    const { call } = await app.stdio([command, 'serve']);
    expect(valueOf(await call('articles_find_one', { id: 2 }))).to.include({ title: 'Interceptors' });
    expect(text(await call('users_me'))).to.match(/^HTTP 401/);
  });
});

describe('the routing-controllers example', () => {
  const details = { name: 'Kit', age: 1 };
  const rows = [
    ['pet_search', { name: ' & ' }, 'GET /api/pets?name=%20%26%20', undefined, [200, 200, 200]],
    ['pet_search', { age: { min: 5 } }, 'GET /api/pets?age={"min":5}', undefined, [200, 200, 200]],
    ['pet_find_one', { id: 1 }, 'GET /api/pets/1', undefined, [200, 200, 200]],
    ['pet_find_one', { id: 9 }, 'GET /api/pets/9', undefined, [404, 404, 404]],
    ['pet_save', { id: 3, ...details }, 'PUT /api/pets/3', details, [401, 200, 200]],
    ['pet_remove', { id: 3 }, 'DELETE /api/pets/3', undefined, [403, 403, 204]],
  ];
  let app;
  before(async () => buildWithCatalog((app = copyOf('routing-controllers')), await mainOf(app)));

  describe('on Express', () => {
    const callers = behavesAsRest(rows, () => listenWith(app, {}, 'dist/main.js'));

    it('is described from @OpenAPI and class-validator', () => {
      const { pet_search: search, pet_save: save } = callers.reader.session.tools;
      expect(search.description).to.equal('Searches the pets.');
      expect(search.inputSchema.properties.name.description).to.equal('Part of the name.');
      expect(save.inputSchema.properties).to.have.all.keys('id', 'name', 'age');
      expect(save.inputSchema.properties.name.minLength).to.equal(2);
    });
  });
  describe('on Koa, from a built catalog', () => {
    behavesAsRest(rows, () => listenWith(app, { PLATFORM: 'koa' }, 'dist/built.js'));
  });
});

describe('the tsoa example', () => {
  const draft = { text: 'Buy milk', tags: ['shop'] };
  const rows = [
    ['notes_list', { tags: ['a&b'] }, 'GET /v1/notes?tags=a%26b', undefined, [200, 200, 200]],
    ['notes_read', { slug: 'welcome', max: 2 }, 'GET /v1/notes/welcome?max=2', undefined, [200, 200, 200]],
    ['notes_read', { slug: 'gone' }, 'GET /v1/notes/gone', undefined, [404, 404, 404]],
    ['notes_write', { slug: 'milk', ...draft }, 'PUT /v1/notes/milk', draft, [401, 200, 200]],
    ['notes_rate', { slug: 'milk', stars: 4 }, 'PATCH /v1/notes/milk', { stars: 4 }, [401, 200, 200]],
    ['notes_remove', { slug: 'milk' }, 'DELETE /v1/notes/milk', undefined, [401, 403, 204]],
  ];
  let app;
  before(async () => {
    app = copyOf('tsoa');
    await app.succeed(app.node(join(root, 'examples/tsoa/node_modules/@tsoa/cli/dist/cli.js'), 'routes'));
    await buildWithCatalog(app, await mainOf(app));
  });

  describe('from its sources', () => {
    const callers = behavesAsRest(rows, () => listenWith(app, {}, 'dist/main.js'));

    it("is described from tsoa's comments", () => {
      const { notes_read: read, notes_write: write } = callers.reader.session.tools;
      expect(read.inputSchema.properties.max).to.include({ type: 'integer', minimum: 1 });
      expect(write.description).to.equal('Writes a note.');
      expect(write.inputSchema.properties).to.have.all.keys('slug', 'text', 'stars', 'tags');
      expect(write.inputSchema.properties.stars.type).to.equal('integer');
    });
    it('keeps a @Hidden route out of the list and out of reach', async () => {
      expect(callers.admin.session.tools).not.to.have.property('notes_backup');
      expect(text(await callers.admin.session.call('notes_read', { slug: 'backup' }))).to.match(/another route/);
    });
  });
  describe('from a built catalog', () => {
    behavesAsRest(rows, () => listenWith(app, {}, 'dist/built.js'));
  });
});
