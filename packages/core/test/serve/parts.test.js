import { execFile } from 'node:child_process';
import { mock } from 'node:test';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect } from 'chai';
import fc from 'fast-check';
import { connectHttp, ERAS, text } from '../../../../test/support/clients.js';
import { checkJsonSchema } from '../../dist/schema/json-schema.js';
import { createMemoryStore } from '../../dist/serve/store/memory-store.js';
import { allAnswers, AUTH, authOf, bearer, clientOf, json, nextOf, open, quietly, say, tool } from './shop.js';

const UNKNOWN = 'There is no result with this id. It may have expired.';
const ROW = {
  type: 'object',
  properties: {
    id: { type: 'integer' },
    note: { type: 'string' },
    owner: { type: 'object', properties: { name: { type: 'string' }, city: { type: 'string' } }, required: ['name'] },
  },
  required: ['id', 'note', 'owner'],
};
const PAGE = {
  type: 'object',
  properties: { total: { type: 'integer' }, rows: { type: 'array', items: ROW, minItems: 100 } },
  required: ['total', 'rows'],
};
const rowsOf = (length) =>
  Array.from({ length }, (_, id) => ({ id, note: `secret ${'n'.repeat(60)}`, owner: { name: 'Ann', city: 'Oslo' } }));

let runs = 0;
const page = (more) =>
  tool(({ size = 200 }) => (runs++, json({ total: size, rows: rowsOf(size) })), { output: PAGE, ...more });
const list = tool((_, __, era) => json(era === 'legacy' ? { result: rowsOf(50) } : rowsOf(50)), {
  output: { type: 'array', items: ROW },
});
const echo = tool(({ result }) => result);
const idsOf = (answers) => answers.flatMap(({ structuredContent }) => structuredContent.rows.map(({ id }) => id));
const ALL = [...Array(200).keys()];
const results = { maxChars: 2000, fields: true };
const as = (token) => ({ auth: authOf(token) });

describe('a result in parts', () => {
  quietly();

  for (const era of ERAS) {
    it(`gives each item once, in valid parts that say what is left, from one run (${era})`, async () => {
      const { call, tools } = await clientOf(open({ page: page(), list }, { results }), { era });
      runs = 0;
      const answers = await allAnswers(call, 'page');
      expect([idsOf(answers), runs]).to.deep.equal([ALL, 1]);
      let left = 200;
      for (const answer of answers) {
        left -= answer.structuredContent.rows.length;
        expect(await checkJsonSchema(tools.page.outputSchema, answer.structuredContent)).to.deep.equal([]);
        expect(JSON.parse(answer.content[0].text)).to.deep.equal(answer.structuredContent);
        expect(text(answer).length).to.be.at.most(2000);
        if (left) expect(text(answer)).to.include(`${left} items of rows left`).and.include(nextOf(answer));
      }
      const listed = (await allAnswers(call, 'list')).flatMap(({ structuredContent: each }) => each.result ?? each);
      expect(listed).to.deep.equal(rowsOf(50));
    });
  }

  it('works behind search, where get_result is listed beside its two tools', async () => {
    const { call, tools } = await clientOf(open({ page: page() }, { results, search: true }));
    expect(tools).to.have.keys('search_tools', 'call_tool', 'get_result');
    const [found] = (await call('search_tools', { query: 'page' })).structuredContent.tools;
    expect(found.inputSchema.properties).to.have.property('fields');
    const inner = (name, args) => call('call_tool', { name, arguments: args });
    expect(idsOf(await allAnswers(inner, 'page', { fields: ['rows.id', 'rows.note'] }))).to.deep.equal(ALL);
  });

  it('adds nothing to a server that does not ask for it, and leaves a short result alone', async () => {
    const plain = open({ page: page() });
    expect(plain.tools).to.deep.equal([page()('page').definition('modern')]);
    expect((await plain.call('page')).structuredContent.rows).to.have.length(200);
    expect(await open({ page: page() }, { results }).call('page', { size: 2 })).to.deep.equal(
      json({ total: 2, rows: rowsOf(2) }),
    );
  });

  it("cuts any text at a line's end or a whole character, and loses none of it", async () => {
    const { call } = open({ echo }, { results: { maxChars: 40 } });
    const lines = fc.array(fc.string({ unit: 'binary', maxLength: 30 }), { maxLength: 12 });
    const property = fc.asyncProperty(lines, async (given) => {
      const whole = given.join('\n');
      const parts = (await allAnswers(call, 'echo', { result: say(whole) })).map(({ content }) => content[0].text);
      expect(parts.join('')).to.equal(whole);
      for (const part of parts) expect(part.isWellFormed() && part.length <= 40).to.equal(true);
      for (const part of parts.slice(0, -1)) expect(part.endsWith('\n') || !part.includes('\n')).to.equal(true);
    });
    await fc.assert(property, { seed: 18, numRuns: 100 });
  });

  it('cuts the largest array of any JSON, and repeats the rest', async () => {
    const { call } = open({ echo }, { results: { maxChars: 600 } });
    const item = fc.jsonValue({ maxDepth: 2 }).filter((value) => JSON.stringify(value).length < 200);
    const property = fc.asyncProperty(fc.array(item, { minLength: 40, maxLength: 120 }), async (given) => {
      const items = JSON.parse(JSON.stringify([0, ...given]));
      const answers = await allAnswers(call, 'echo', { result: json({ tags: ['a'], data: { items } }) });
      expect(answers.flatMap(({ structuredContent }) => structuredContent.data.items)).to.deep.equal(items);
      for (const { structuredContent } of answers) {
        expect(structuredContent.tags).to.deep.equal(['a']);
        expect(JSON.stringify(structuredContent).length).to.be.at.most(600);
      }
    });
    await fc.assert(property, { seed: 18, numRuns: 25 });
  });

  it('cuts a long string inside JSON, and the rows of a [rows, total] pair', async () => {
    const { call } = open({ echo }, { results });
    const body = 'a "line"\n'.repeat(900);
    const pieces = await allAnswers(call, 'echo', { result: json({ title: 'Log', body }) });
    expect(pieces.map(({ structuredContent }) => structuredContent.body).join('')).to.equal(body);
    const pairs = await allAnswers(call, 'echo', { result: json([rowsOf(60), 60]) });
    expect(pairs.flatMap(({ structuredContent }) => structuredContent[0])).to.deep.equal(rowsOf(60));
  });

  it('cuts several long lists and texts in turn, and refuses what has none', async () => {
    const { call } = open({ echo }, { results });
    const whole = { users: rowsOf(30), tags: ['a'], more: { log: 'line\n'.repeat(600), orders: rowsOf(50) } };
    const answers = await allAnswers(call, 'echo', { result: json(whole) });
    const all = (read) => answers.flatMap(({ structuredContent }) => read(structuredContent));
    const more = { log: all((part) => part.more.log).join(''), orders: all((part) => part.more.orders) };
    expect({ users: all((part) => part.users), tags: ['a'], more }).to.deep.equal(whole);
    expect(all((part) => part.tags)).to.have.length(answers.length);
    expect(text(answers[0])).to.include('items of users and other lists left');
    for (const answer of answers) expect(text(answer).length).to.be.at.most(2000);
    expect(text(await call('echo', { result: json({ ...rowsOf(50) }) }))).to.include('outside its lists');
  });

  it('cuts the text of an embedded resource, unless it is a view', async () => {
    const { call } = open({ echo }, { results });
    const body = 'a line\n'.repeat(900);
    const embedded = (uri) => ({ content: [{ type: 'resource', resource: { uri, text: body } }] });
    const pieces = await allAnswers(call, 'echo', { result: embedded('file:///log') });
    const resources = pieces.map(({ content }) => content[0].resource);
    expect(resources.map((each) => each.text).join('')).to.equal(body);
    for (const each of resources) expect([each.uri, each.text.length <= 2000]).to.deep.equal(['file:///log', true]);
    expect(await call('echo', { result: embedded('ui://chart') })).to.deep.equal(embedded('ui://chart'));
  });

  it("keeps the digits of a 64-bit id in a route's text", async () => {
    const sent = `[${Array(200).fill('{"id":9007199254740993,"n":1}').join(',')}]`;
    const route = tool(() => ({ ...say(sent), structuredContent: JSON.parse(sent) }), {
      isRoute: true,
      resultSchema: () => ({}),
    });
    const answers = await allAnswers(open({ route }, { results }).call, 'route', { fields: ['id'] });
    expect(answers.map(text).join('').split('{"id":9007199254740993}')).to.have.length(201);
  });

  it('suggests fields for one item that is too large by itself', async () => {
    const big = tool(() => json({ total: 1, rows: [{ id: 7, note: 'n'.repeat(5000) }] }), { output: PAGE });
    const { call } = open({ big }, { results });
    const refusal = await call('big');
    expect(refusal.isError).to.equal(true);
    expect(text(refusal)).to.match(/Item 0 of rows is too large by itself.*"fields"/);
    expect((await call('big', { fields: ['rows.id'] })).structuredContent).to.deep.equal({ rows: [{ id: 7 }] });
  });

  it('is still bounded by maxResultBytes, as a whole', async () => {
    const { call } = open({ page: page() }, { results, limits: { maxResultBytes: 10_000 } });
    expect(text(await call('page'))).to.include('[limits.maxResultBytes]');
  });

  it('refuses to start beside a tool of the same name', () => {
    expect(() => open({ get_result: echo }, { results })).to.throw(/has a tool of this name/);
    expect(open({ get_result: echo }, { results: { fields: true } }).tools).to.have.length(1);
  });
});

describe('the id of a part', () => {
  quietly();
  afterEach(() => mock.timers.reset());

  it('gets one error when it is unknown, malformed, foreign or ten minutes old', async () => {
    const { call } = open({ page: page() }, { results });
    await call('page');
    mock.timers.enable({ apis: ['setTimeout'] });
    const id = nextOf(await call('page', {}, as('ann')));
    const fetch = async (given, who = 'ann') => text(await call('get_result', { id: given }, as(who)));
    expect(id).to.match(/^[\da-f]{32}/);
    for (const other of ['', '__proto__', 'f'.repeat(32), `${'f'.repeat(32)}-0-1`, `${id}999`]) {
      expect(await fetch(other), other).to.equal(UNKNOWN);
    }
    expect(await fetch(id, 'bob')).to.equal(UNKNOWN);
    mock.timers.tick(599_000);
    expect(await fetch(id)).to.include('part 2');
    mock.timers.tick(1000);
    expect(await fetch(id)).to.equal(UNKNOWN);
  });

  it('is bound to Authorization and the forwarded headers where there is no auth', async () => {
    const app = open({ page: page() }, { results, routes: { forwardHeaders: ['X-Tenant'] } });
    const { url } = await app.listen({ port: 0 });
    const headers = { ...bearer('ann'), 'x-tenant': 'a' };
    const id = nextOf(await (await connectHttp(url, { headers })).call('page'));
    const fetch = async (changed) =>
      text(await (await connectHttp(url, { headers: { ...headers, ...changed } })).call('get_result', { id }));
    expect(await fetch({ 'x-other': '1' })).to.include('part 2');
    expect([await fetch(bearer('bob')), await fetch({ 'x-tenant': 'b' })]).to.deep.equal([UNKNOWN, UNKNOWN]);
  });

  it("checks the first tool's scopes and visible again, and counts towards the rate", async () => {
    let isShown = true;
    const limits = { rate: { calls: 4, perMs: 60_000 } };
    const { call } = open({ page: page({ scopes: ['boss'] }) }, { results, limits, visible: () => isShown });
    const id = nextOf(await call('page', {}, as('ann+boss')));
    const fetch = async (token) => text(await call('get_result', { id }, as(token)));
    expect(await fetch('ann')).to.equal(UNKNOWN);
    isShown = false;
    expect(await fetch('ann+boss')).to.equal(UNKNOWN);
    isShown = true;
    expect(await fetch('ann+boss')).to.include('part 2');
    expect(await fetch('ann+boss')).to.include('[limits.rate]');
  });

  it("gives way to the same caller's newer results when the budget is full", async () => {
    const { call } = open({ page: page() }, { results, auth: AUTH, limits: { maxHeldBytes: 400_000 } });
    const bobs = nextOf(await call('page', {}, as('bob')));
    const anns = [];
    for (let count = 0; count < 8; count++) anns.push(nextOf(await call('page', {}, as('ann'))));
    const fetch = async (id, who) => text(await call('get_result', { id }, as(who)));
    expect(await fetch(anns[0], 'ann')).to.equal(UNKNOWN);
    expect([await fetch(anns[7], 'ann'), await fetch(bobs, 'bob')].join()).to.match(/part 2.*part 2/s);
    expect(text(await call('page', { size: 2000 }, as('ann')))).to.include('[limits.maxHeldBytes]');
  });
});

describe('parts in a store', () => {
  quietly();
  const storeOf = (more) => ({ ...createMemoryStore(), ...more });

  it('are encrypted, and any node gives them', async () => {
    const kept = new Map();
    const lives = new Set();
    const set = (key, value, ttlMs) => void (kept.set(key, value), lives.add(ttlMs));
    const options = { results, store: storeOf({ get: (key) => kept.get(key), set }) };
    const nodes = [open({ page: page() }, options), open({ page: page() }, options)];
    let turn = 0;
    const answers = await allAnswers((...call) => nodes[turn++ % 2].call(...call), 'page', { size: 2000 });
    expect(idsOf(answers)).to.deep.equal([...Array(2000).keys()]);
    expect([...lives]).to.deep.equal([600_000]);
    const stored = [...kept].flat().flatMap((each) => [each, ...each.split('.').map(decoded)]);
    expect(stored.join()).not.to.match(new RegExp(`secret|"Oslo"|${nextOf(answers[0]).slice(0, 32)}`));
  });

  it("take no more of it than their caller's share of the budget", async () => {
    const kept = new Map();
    const store = storeOf({ get: (key) => kept.get(key), set: kept.set.bind(kept), delete: kept.delete.bind(kept) });
    const { call } = open({ page: page() }, { results, store, auth: AUTH, limits: { maxHeldBytes: 400_000 } });
    const bobs = nextOf(await call('page', {}, as('bob')));
    const anns = [];
    for (let count = 0; count < 20; count++) anns.push(nextOf(await call('page', {}, as('ann'))));
    const fetch = async (id, who) => text(await call('get_result', { id }, as(who)));
    expect([...kept.values()].join('').length).to.be.within(100_000, 250_000);
    expect(await fetch(anns[0], 'ann')).to.equal(UNKNOWN);
    expect([await fetch(anns[19], 'ann'), await fetch(bobs, 'bob')].join()).to.match(/part 2.*part 2/s);
  });
  const decoded = (base64) => Buffer.from(base64, 'base64url').toString();

  for (const [which, more] of Object.entries({
    'has no get and set': { get: undefined, set: undefined },
    'is out of reach': { set: () => Promise.reject(new Error('down')) },
  })) {
    it(`stay in the process if the store ${which}`, async () => {
      const { call } = open({ page: page() }, { results, store: storeOf(more) });
      expect(idsOf(await allAnswers(call, 'page'))).to.deep.equal(ALL);
    });
  }
});

describe('the argument fields', () => {
  quietly();
  let app;
  before(() => {
    const own = tool((args) => json(args), { input: { fields: { type: 'string' } }, output: PAGE });
    const one = tool(() => json({}), { output: ROW });
    const route = page({ output: undefined, isRoute: true, resultSchema: () => PAGE });
    app = open({ page: page(), list, own, one, route }, { results: { fields: true } });
  });
  const picked = async (fields, name = 'page') => (await app.call(name, { size: 1, fields })).structuredContent;

  it('is offered only for an array of objects, whose schema then requires nothing', () => {
    const tools = Object.fromEntries(app.tools.map((each) => [each.name, each]));
    expect(tools).to.have.keys('page', 'list', 'own', 'one', 'route');
    expect(tools.page.inputSchema.properties.fields.description).to.include('"rows.id"');
    expect(JSON.stringify(tools.page.outputSchema)).not.to.include('required');
    expect([tools.one.inputSchema.properties, tools.one.outputSchema]).to.deep.equal([{}, ROW]);
    expect([tools.own.inputSchema.properties.fields, tools.own.outputSchema]).to.deep.equal([{ type: 'string' }, PAGE]);
  });

  it('keeps the paths that it names, through arrays', async () => {
    expect(await picked(['rows.id', 'rows.owner.city'])).to.deep.equal({ rows: [{ id: 0, owner: { city: 'Oslo' } }] });
    expect(await picked(['rows.owner.city', 'rows', 'rows.id'])).to.deep.equal({ rows: rowsOf(1) });
    expect(await picked('total, rows[].id')).to.deep.equal({ total: 1, rows: [{ id: 0 }] });
    for (const nothing of [[], null]) expect(await picked(nothing)).to.deep.equal({ total: 1, rows: rowsOf(1) });
  });

  it("names a dictionary's keys with a star", async () => {
    const output = { type: 'object', additionalProperties: { type: 'array', items: ROW } };
    const byCity = tool(() => json({ oslo: rowsOf(1), bergen: [] }), { output });
    const { call, tools } = open({ byCity }, { results: { fields: true } });
    expect(tools[0].inputSchema.properties.fields.description).to.include('"*.id"');
    expect((await call('byCity', { fields: ['*.id'] })).structuredContent).to.deep.equal({
      oslo: [{ id: 0 }],
      bergen: [],
    });
  });

  it("names the items' paths in either era, where the result is a list", async () => {
    const { url } = await app.listen({ port: 0 });
    for (const era of ERAS) {
      const { call } = await connectHttp(url, { era });
      for (const fields of [['id'], ['result.id']]) {
        const { structuredContent } = await call('list', { fields });
        expect((structuredContent.result ?? structuredContent)[3]).to.deep.equal({ id: 3 });
      }
    }
  });

  it('refuses an unknown path before the call, with the nearest', async () => {
    runs = 0;
    const refusal = async (fields) => text(await app.call('page', { fields }));
    expect(await refusal(['rows.nte'])).to.include('Did you mean "rows.note"?');
    expect(await refusal(['note'])).to.include('Did you mean "rows.note"?');
    for (const path of ['__proto__', 'rows.id.x', 'rows.constructor', '']) {
      expect(await refusal([path]), path).to.include('the result has no');
    }
    expect(await refusal([1])).to.include('must be an array');
    expect(runs).to.equal(0);
  });

  it("does not check a route's paths, and leaves a tool its own fields", async () => {
    expect(await picked(['rows.id', 'rows.added'], 'route')).to.deep.equal({ rows: [{ id: 0 }] });
    expect(await picked('mine', 'own')).to.deep.equal({ size: 1, fields: 'mine' });
  });
});

describe('a server that uses none of this', () => {
  it('loads no code for parts, fields or tasks', async () => {
    const script = `import { Session } from 'node:inspector';
import { open, say, tool } from ${JSON.stringify(new URL('shop.js', import.meta.url))};
await open({ hello: tool(() => say('')) }).call('hello');
const session = new Session();
session.connect();
session.on('Debugger.scriptParsed', ({ params }) => console.log(params.url));
session.post('Debugger.enable');`;
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script]);
    const files = stdout.split('\n').filter((url) => url.includes('/core/dist/bundle/'));
    const code = files.map((url) => readFileSync(new URL(url), 'utf8')).join('');
    expect(code.includes('function createToolCalls(')).to.equal(true);
    for (const name of ['createParts', 'planFields', 'createLongCalls', 'createCipher', 'createStoreRecords']) {
      expect(code.includes(`function ${name}(`), name).to.equal(false);
    }
  });
});
