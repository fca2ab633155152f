import { createServer, request } from 'node:http';
import { InMemoryTransport, McpServer } from '@modelcontextprotocol/server';
import { expect } from 'chai';
import express from 'express';
import { connectClient, connectHttp, ERAS, LEGACY, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { buildBank, muteStderr, originOf } from './support/bank.js';
import { callTool, listenTo, message, post, read, requestInit, YES } from './support/wire.js';

const PAGE = 'https://app.example';
const METADATA = '/.well-known/oauth-protected-resource/mcp';
const SCOPES = { ann: ['pay'], bob: [], eve: ['pay'] };
const GUARDED = ['bank_pay', 'bank_account', 'bank_vault', 'bank_audit'];

const authOf = (token) => ({ token, clientId: 'app', scopes: [...SCOPES[token]], extra: { sub: token } });
const as = (token, options) => ({ ...options, headers: { authorization: `Bearer ${token}`, ...options?.headers } });

/** Ann has the scope and Bob has not. Eve has it too, but the guarded entries are hidden from her. */
const OPTIONS = {
  auth: { issuer: 'https://login.example', resource: 'https://bank.example/mcp', verify: authOf },
  visible: ({ name }, { auth }) => auth?.extra.sub !== 'eve' || !GUARDED.includes(name),
  allowedOrigins: [PAGE],
  limits: { maxMessageBytes: 2000 },
};

const USES = [
  ['tools/call', { name: 'bank_pay', arguments: {} }],
  ['resources/read', { uri: 'bank://vault' }],
  ['resources/read', { uri: 'bank://accounts/1' }],
  ['prompts/get', { name: 'bank_audit', arguments: { branch: 'b' } }],
  ['completion/complete', { ref: { type: 'ref/prompt', name: 'bank_audit' }, argument: { name: 'branch', value: '' } }],
  [
    'completion/complete',
    { ref: { type: 'ref/resource', uri: 'bank://accounts/{id}' }, argument: { name: 'id', value: '' } },
  ],
];
const LISTS = ['tools/list', 'resources/list', 'resources/templates/list', 'prompts/list'];

/** Through `node:http`, since `fetch` will not send another Host. */
const overHttp =
  (origin) =>
  (path, { body, ...init } = {}) =>
    new Promise((resolve, reject) => {
      const answered = async (response) => {
        const bytes = Buffer.concat(await response.toArray());
        resolve(
          new Response(bytes.length > 0 ? bytes : null, { status: response.statusCode, headers: response.headers }),
        );
      };
      request(origin + path, init, answered)
        .on('error', reject)
        .end(body);
    });

const WAYS_IN = {
  listen: async (app) => overHttp(new URL((await app.listen({ port: 0 })).url).origin),
  nodeHandler: async (app) => overHttp(await originOf(createServer(express().use(app.nodeHandler)))),
  'nodeHandler after express.json()': async (app) =>
    overHttp(await originOf(createServer(express().use(express.json(), app.nodeHandler)))),
  fetch: (app) => (path, init) => app.fetch(new Request(`http://${init?.headers.host ?? 'localhost'}${path}`, init)),
};

describe('who may use what', () => {
  let bank;
  muteStderr();
  before(async () => (bank = await buildBank()));

  for (const [way, enter] of Object.entries(WAYS_IN)) {
    describe(`through ${way}`, () => {
      let send;
      const ask = async (...what) => read(await send('/mcp', requestInit(...what)));
      before(async () => (send = await enter(await bank.open(OPTIONS))));

      it('wants a token for every method, and publishes where to get one', async () => {
        for (const method of ['GET', 'POST', 'DELETE']) {
          const { status, headers } = await send('/mcp', { method, headers: {} });
          expect([status, headers.get('www-authenticate')]).to.deep.equal([
            401,
            `Bearer scope="pay", resource_metadata="https://bank.example${METADATA}"`,
          ]);
        }
        expect((await ask('tools/list', {}, as('nobody'))).status).to.equal(401);
        expect(await (await send(METADATA)).json()).to.deep.include({
          resource: OPTIONS.auth.resource,
          scopes_supported: ['pay'],
        });
      });

      it('refuses a foreign Host or Origin, even with a good token', async () => {
        for (const headers of [{ host: 'rebound.example' }, { origin: 'https://other.example' }, { origin: 'null' }]) {
          const answer = await ask('tools/list', {}, as('ann', { headers }));
          expect([answer.status, answer.headers.get('access-control-allow-origin')]).to.deep.equal([403, null]);
        }
      });

      it('lets the allowed page read every kind of answer', async () => {
        const headers = { origin: PAGE };
        const asked = {
          ...headers,
          'access-control-request-method': 'POST',
          'access-control-request-headers': 'authorization',
        };
        const answers = [
          await send('/mcp', { method: 'OPTIONS', headers: asked }),
          await ask('tools/list', {}, { headers }),
          await ask(...USES[0], as('bob', { headers })),
          await ask(
            'tools/call',
            { name: 'bank_take', arguments: { value: 'x'.repeat(3000) } },
            as('ann', { headers }),
          ),
          ...(await Promise.all(
            ERAS.map((era) => ask('tools/call', { name: 'bank_whoami' }, as('ann', { headers, era }))),
          )),
        ];
        expect(answers.map(({ status }) => status)).to.deep.equal([204, 401, 403, 413, 200, 200]);
        for (const answer of answers) expect(answer.headers.get('access-control-allow-origin')).to.equal(PAGE);
        expect(answers[0].headers.get('access-control-allow-headers')).to.equal('authorization');
        expect(answers[1].headers.get('access-control-expose-headers')).to.include('WWW-Authenticate');
      });

      for (const era of ERAS) {
        it(`lists guarded entries only to who may use them, in ${era}`, async () => {
          for (const token of ['ann', 'bob', 'eve', 'ann']) {
            const lists = await Promise.all(LISTS.map((method) => ask(method, {}, as(token, { era }))));
            const listed = GUARDED.filter((name) => lists.some(({ body }) => body.includes(`"${name}"`)));
            expect(listed, token).to.deep.equal(token === 'ann' ? GUARDED : []);
          }
        });

        it(`challenges for a missing scope, and refuses what is hidden as unknown, in ${era}`, async () => {
          for (const use of USES) {
            const [ann, bob, eve] = await Promise.all(
              ['ann', 'bob', 'eve'].map((token) => ask(...use, as(token, { era }))),
            );
            expect(ann.body).to.include('SECRET');
            expect(bob.status, JSON.stringify(use)).to.equal(403);
            expect(bob.headers.get('www-authenticate')).to.include('error="insufficient_scope", scope="pay"');
            const absent = JSON.parse(JSON.stringify(use).replace(/bank(?=[_:])/, 'nowhere'));
            const unknown = await ask(...absent, as('eve', { era }));
            expect(eve.status).to.equal(unknown.status);
            expect(JSON.stringify(eve.error)).to.equal(JSON.stringify(unknown.error).replaceAll('nowhere', 'bank'));
          }
        });
      }

      it('gives nothing guarded to a batch', async () => {
        const batch = JSON.stringify(
          [['ping'], ...USES].map(([method, params], id) => message(method, params, { id, era: LEGACY })),
        );
        const options = { era: LEGACY, headers: { 'mcp-protocol-version': '2025-03-26' }, edit: () => batch };
        const secrets = async (token) => (await ask('ping', {}, as(token, options))).body.match(/SECRET/g)?.length ?? 0;
        expect([await secrets('ann'), await secrets('bob'), await secrets('eve')]).to.deep.equal([USES.length, 0, 0]);
      });
    });
  }

  it('gives a scoped entry to no HTTP caller where there is no auth, and to whoever started the process', async () => {
    const app = await bank.open();
    const { url } = await app.listen({ port: 0 });
    for (const use of USES) expect((await post(url, ...use, as('ann'))).error.code).to.be.oneOf([-32602, -32002]);
    expect(text(await app.call('bank_pay'))).to.include('SECRET');
  });

  it('keeps guarded tools out of a search, and out of reach of call_tool', async () => {
    const { url } = await (await bank.open({ ...OPTIONS, search: true })).listen({ port: 0 });
    const seen = {};
    for (const token of ['ann', 'bob', 'eve']) {
      const found = await callTool(url, 'search_tools', { query: 'pay' }, as(token));
      const called = await callTool(url, 'call_tool', { name: 'bank_pay', arguments: {} }, as(token));
      seen[token] = [found.body.includes('bank_pay'), called.status, called.body.includes('SECRET')];
    }
    expect(seen).to.deep.equal({ ann: [true, 200, true], bob: [false, 403, false], eve: [false, 200, false] });
  });

  it('tells of a change to a guarded resource only those who may read it', async () => {
    const app = await bank.open(OPTIONS);
    const { url } = await app.listen({ port: 0 });
    const uris = ['bank://vault', 'bank://accounts/1', 'bank://rates'];
    const streams = await Promise.all(['ann', 'eve', 'bob'].map((token) => listenTo(url, uris, as(token))));
    for (const uri of uris) app.resourceUpdated(uri);
    const open = streams.filter(({ status }) => status === 200);
    await until(() => open.every(({ heard }) => heard().includes('bank://rates')), 'the last notice');
    expect(streams.map(({ heard }) => heard().filter((uri) => uri !== 'bank://rates').length)).to.deep.equal([2, 0, 0]);
    for (const stream of streams) stream.close();
  });

  it('ends a stream of notices when its token expires', async () => {
    const verify = (token) => ({ ...authOf(token), expiresAt: Date.now() / 1000 + 2 });
    const { url } = await (await bank.open({ auth: { ...OPTIONS.auth, verify } })).listen({ port: 0 });
    const stream = await listenTo(url, ['bank://vault'], as('ann'));
    expect(stream.status).to.equal(200);
    await stream.ended;
  });

  it('takes a confirmation only from the caller who was asked', async () => {
    const { url } = await (await bank.open(OPTIONS)).listen({ port: 0 });
    const { requestState } = (await callTool(url, 'bank_shut', {}, as('ann'))).result;
    const ran = async (token) =>
      (await callTool(url, 'bank_shut', {}, as(token, { round: { requestState, inputResponses: YES } }))).body.includes(
        '"shut"',
      );
    expect([await ran('bob'), await ran('ann'), await ran('ann')]).to.deep.equal([false, true, false]);
  });

  it("keeps a session to its caller, and goes by each request's own token", async () => {
    const scopes = { ...SCOPES };
    const verify = (token) => ({ ...authOf(token), scopes: scopes[token] });
    const app = await bank.open({ ...OPTIONS, auth: { ...OPTIONS.auth, verify }, legacySessions: true });
    const { url } = await app.listen({ port: 0 });
    const { client } = await connectHttp(url, as('ann', { era: LEGACY }));
    const inSession = { era: LEGACY, headers: { 'mcp-session-id': client.transport.sessionId } };
    expect((await post(url, ...USES[0], as('ann', inSession))).body).to.include('SECRET');
    expect((await post(url, 'tools/list', {}, as('bob', inSession))).status).to.equal(404);
    scopes.ann = [];
    expect((await post(url, ...USES[0], as('ann', inSession))).status).to.equal(403);
    expect((await post(url, 'tools/list', {}, as('ann', inSession))).body).not.to.include('bank_pay');
  });

  it("under attach, gives a caller only the scopes in the host's authInfo", async () => {
    const app = await bank.open({ visible: OPTIONS.visible });
    for (const token of ['ann', 'bob', 'eve', undefined]) {
      const host = new McpServer({ name: 'host', version: '1.0.0' });
      app.attach(host);
      const [near, far] = InMemoryTransport.createLinkedPair();
      const send = near.send.bind(near);
      near.send = (sent) => send(sent, { authInfo: token && authOf(token) });
      await host.connect(far);
      const { client, tools } = await connectClient(near, { era: LEGACY });
      const answers = await Promise.all(
        USES.map(([method, params]) => client.request({ method, params }).catch(String)),
      );
      const secrets = JSON.stringify(answers).match(/SECRET/g)?.length ?? 0;
      expect(['bank_pay' in tools, secrets], token).to.deep.equal(token === 'ann' ? [true, USES.length] : [false, 0]);
    }
  });
});
