import { join } from 'node:path';
import { expect } from 'chai';
import { bearer, expectSameAnswer, filesOf, valueOf } from '../routes/applications.js';
import { connectHttp, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { project, root } from '../support/project.js';

const here = import.meta.dirname;
const CONFIG = `import { applications } from './src/app.js';
Object.assign(globalThis, { applications });
export default {};`;
const ALL_CHECKS = ['guard', 'rival', 'path', 'query', 'body', 'header', 'file'];
const NO_FILE = ALL_CHECKS.slice(0, -1);

/** Starts a fixture with drive.js. Gives what that found, by application. */
async function drive(name, { under = 'test/frameworks', type = 'commonjs', options = {}, edit, prepare } = {}) {
  const files = filesOf(join(here, 'fixtures', name));
  const app = project(
    { ...files, ...edit?.(files), 'class2mcp.config.ts': CONFIG },
    { under: join(root, under), manifest: { type }, compilerOptions: { useDefineForClassFields: false } },
  );
  await prepare?.(app);
  const running = app.start(join(here, 'drive.js'), JSON.stringify(options));
  const line = await until(
    () => {
      expect(running.child.exitCode, running.stderr).to.equal(null);
      return /^FOUND (.*)\n/m.exec(running.stderr)?.[1];
    },
    () => running.stderr,
    110_000,
  );
  return JSON.parse(line);
}

function keepsTheContract(application, checks, members = []) {
  it('passes testFramework', () => expect(application().checks).to.deep.equal(checks));
  if (members.length === 0) return;
  it('is refused once a private member that we read has another name', () =>
    expect(application().refusals).to.deep.equal(
      Object.fromEntries(members.map((key) => [key, 'unsupported-version'])),
    ));
}

const NOTE = { note_text: 'Buy tea', author: { name: 'Ann' } };
const REQUESTS = [
  ['notes_list', { limit: 2 }, 'GET /api/notes?limit=2'],
  ['notes_list', {}, 'GET /api/notes'],
  ['notes_add', NOTE, 'POST /api/notes', NOTE],
  ['notes_remove', { id: 3 }, 'DELETE /api/notes/3'],
];

/** The three fixtures have the same notes. `more` adds the tests of what only one framework has. */
function describeNotes(name, fixture, how, checks, members, more) {
  describe(name, () => {
    let found, session;
    before(async () => {
      found = (await drive(fixture, how))[name];
      session = await connectHttp(found.url);
    });
    keepsTheContract(() => found, checks, members);

    it('answers each role as REST does, and calls the services of its container', async () => {
      const statuses = [];
      for (const token of [undefined, 'herring', 'swordfish']) {
        const caller = {
          session: await connectHttp(found.url, { headers: bearer(token) }),
          origin: found.origin,
          token,
        };
        for (const request of REQUESTS) statuses.push(await expectSameAnswer(caller, request));
      }
      expect(statuses).to.deep.equal([200, 200, 401, 401, 200, 200, 403, 403, 200, 200, 200, 200]);
      expect(text(await session.call('counter_count'))).to.equal('2');
    });

    it('publishes what a route takes, and nothing that the server supplies', () => {
      const { notes_add: add, notes_list: list, notes_remove: remove } = session.tools;
      expect(add.description).to.equal('Adds a note.');
      expect(add.inputSchema.properties).to.have.keys('note_text', 'author');
      expect(add.inputSchema.required).to.deep.equal(['note_text']);
      expect(list.inputSchema.properties).to.have.keys('limit');
      expect(remove.annotations).to.include({ destructiveHint: true });
      expect(session.tools).not.to.have.property('notes_hidden');
      expect(found.warnings.filter((warning) => !warning.startsWith('Sample.tagged'))).to.deep.equal([]);
    });
    more?.(() => session);
  });
}

function readsItsModels(session) {
  it("publishes a model's rules, and shows the model a service's client error", async () => {
    expect(session().tools.notes_add.inputSchema.properties.note_text).to.include({ type: 'string', maxLength: 9 });
    expect(text(await session().call('counter_lose'))).to.match(/No such note/);
  });
}

describeNotes(
  'Ts.ED',
  'tsed',
  { type: 'module' },
  ALL_CHECKS,
  ['path', 'method', 'provider', 'providers'],
  (session) => {
    readsItsModels(session);
    it("reaches a child controller under its parent's path", async () =>
      expect(valueOf(await session().call('old_notes_list', { limit: 1 }))).to.deep.equal({ limit: 1 }));
  },
);

describeNotes('LoopBack', 'loopback', {}, ALL_CHECKS, [], (session) => {
  readsItsModels(session);
  it('sends a filter as JSON, and a body that only its class describes', async () => {
    const filter = { where: { id: { gt: 2 } }, limit: 3 };
    expect(valueOf(await session().call('notes_find', { filter }))).to.deep.equal({ filter });
    expect(valueOf(await session().call('notes_replace', { id: 1, ...NOTE }))).to.deep.equal({ id: 1, ...NOTE });
  });
});

describeNotes('inversify', 'inversify', {}, NO_FILE, ['_app', '_container']);

describe('Nest', () => {
  let found;
  before(async () => {
    const options = { include: ['Sample.*', 'Pets.*', 'Pets.getOneBase'], tools: { 'Pets.createOneBase': {} } };
    found = await drive('nest', { under: 'test/routes/inputs', options });
  });
  const members =
    'routePathFactory getGlobalPrefix getVersioning getModules applicationId _controllers _metatype stack';
  describe('on Express', () => keepsTheContract(() => found['Nest on Express'], ALL_CHECKS, members.split(' ')));
  describe('on Fastify', () => keepsTheContract(() => found['Nest on Fastify'], NO_FILE));

  it('serves the generated routes that an option names, and warns of the others', async () => {
    const { url, warnings } = found['Nest on Express'];
    const { tools, call } = await connectHttp(url);
    expect(Object.keys(tools).filter((name) => name.startsWith('pets'))).to.have.members([
      'pets_get_one_base',
      'pets_create_one_base',
    ]);
    expect(warnings).to.include('Pets.deleteOneBase generated-route');
    expect(tools.pets_create_one_base.inputSchema.properties.age).to.include({ type: 'integer', minimum: 0 });
    expect(valueOf(await call('pets_get_one_base', { id: 4 }))).to.deep.equal({ id: '4' });
    expect(valueOf(await call('pets_create_one_base', { name: 'Rex', age: 2 }))).to.deep.equal({ name: 'Rex', age: 2 });
  });
});

describe('routing-controllers on Express', () => {
  let found;
  before(async () => ([found] = Object.values(await drive('routing-controllers', { under: 'test/routes/inputs' }))));
  keepsTheContract(() => found, ALL_CHECKS, ['stack']);
});

describe('routing-controllers on Koa', () => {
  let found;
  const edit = (files) => ({ 'src/sample.ts': String(files['src/sample.ts']).replace(/^.* upload\(.*$/m, '') });
  before(async () => {
    [found] = Object.values(await drive('routing-controllers', { under: 'examples/routing-controllers', edit }));
  });
  keepsTheContract(() => found, NO_FILE, ['stack', 'path', 'methods']);
});

describe('tsoa', () => {
  let found;
  const prepare = (app) =>
    app.succeed(app.node(join(root, 'test/routes/inputs/node_modules/@tsoa/cli/dist/cli.js'), 'routes'));
  before(async () => (found = (await drive('tsoa', { under: 'test/routes/inputs', prepare })).tsoa));
  keepsTheContract(() => found, ALL_CHECKS);
});
