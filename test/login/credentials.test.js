import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { UnsecuredJWT } from 'jose';
import { createMemoryStore } from '../../packages/core/dist/serve/store/memory-store.js';
import { captureStderr } from '../../packages/core/test/support/stderr.js';
import { muteStderr, originOf } from '../production/support/bank.js';
import { notesApplication, openNode, PASSWORD, SECRET, serveNotes, WITH_COOKIE, WITH_JWT } from './support/notes.js';
import { later, signedIn, visitor } from './support/visitor.js';

const EMAIL = 'ann@example.com';
const together = (count, work) => Promise.all(Array.from({ length: count }, work));

async function withUser(...options) {
  const site = await serveNotes(...options);
  return { ...site, user: await signedIn(site.url) };
}

async function tryPassword(url, password = PASSWORD) {
  return (await (await visitor(url)).page()).submit({ email: EMAIL, password });
}

describe("the application's credential", () => {
  muteStderr();

  it("goes to the route in place of the client's token, and does not come back in a result", async () => {
    const { user, application } = await withUser();
    expect((await user.call('echo')).result.structuredContent.authorization).to.equal('Bearer [redacted]');
    expect(application.requests.at(-1).headers.authorization).to.equal(`Bearer ${String(application.issued[0])}`);
  });

  it('is masked in a result also as `state`, as a new token, as a new cookie and in a redirect', async () => {
    const { user, application } = await withUser();
    const [pass, renewal] = application.issued;
    const jwt = (claims) => new UnsecuredJWT(claims).encode();
    const sid = 'a/session/that-begins-now';
    const secret = { renewal, again: jwt({ jti: 'new', exp: 1, tenant: 2 }), refresh_token: randomUUID(), sid };
    const open = { id: randomUUID(), nextPageToken: randomUUID(), token: 'of-another-length', link: jwt({ file: 1 }) };
    application.answers['/notes/mine'] = (response) => {
      response.setHeader('set-cookie', `sid=${encodeURIComponent(sid)}`);
      return [200, { ...secret, ...open }];
    };
    const masked = Object.fromEntries(Object.keys(secret).map((key) => [key, '[redacted]']));
    expect((await user.call('mine')).result.structuredContent).to.eql({ ...masked, ...open });
    application.answers['/notes/mine'] = (response) => {
      response.setHeader('location', `/file?token=${pass}`);
      return [302, {}];
    };
    expect((await user.call('mine')).text).to.include('/file?token=[redacted]');
  });

  it("is masked as a Basic password and as the secrets of `state`, but not as the account's ids", async () => {
    const state = { tenant: randomUUID(), tokens: { refresh: randomUUID() } };
    const headers = { authorization: `Basic ${btoa(`${EMAIL}:${PASSWORD}`)}` };
    const { user, application } = await withUser({ signIn: () => ({ subject: EMAIL, headers, state }), check: '/me' });
    application.answers['/notes/mine'] = () => [200, { ...state, typed: PASSWORD }];
    const expected = { tenant: state.tenant, tokens: { refresh: '[redacted]' }, typed: '[redacted]' };
    expect((await user.call('mine')).result.structuredContent).to.eql(expected);
  });

  it('is refreshed once for calls that find it dead together', async () => {
    const { user, application } = await withUser();
    application.passes.clear();
    expect(await together(6, async () => (await user.call('mine')).user)).to.deep.equal(Array(6).fill(EMAIL));
    expect(application.times('POST /renew')).to.equal(1);
  });

  it("is refreshed before its JWT's expiry, keeping the scopes", async () => {
    const { user, application } = await withUser();
    const answers = await later(590_000, async () => [await user.call('add'), await user.call('read')]);
    expect(answers.map(({ text }) => text)).to.deep.equal([`{"user":"${EMAIL}"}`, 'read']);
    expect(application.requests.map(({ line }) => line)).to.deep.equal([
      'POST /login',
      'POST /renew',
      'POST /notes/add',
    ]);
  });

  it('is sent with a POST again only once `check` has shown that it was dead', async () => {
    for (const [check, sent, outcome] of [
      [undefined, 1, /401/],
      ['/me', 2, /ann@/],
    ]) {
      const { user, application } = await withUser({ ...WITH_JWT, check });
      application.passes.clear();
      expect((await user.call('add')).text).to.match(outcome);
      expect(application.times('POST /notes/add')).to.equal(sent);
      expect((await user.call('locked')).text).to.match(/401.*Wrong combination/);
      expect(application.times('POST /notes/locked')).to.equal(1);
    }
  });

  it('ends the sign-in, with a challenge, when it cannot be refreshed', async () => {
    for (const refresh of [WITH_JWT.refresh, undefined, () => undefined]) {
      const { user, application } = await withUser({ ...WITH_JWT, refresh });
      application.passes.clear();
      application.renewals.clear();
      const { status, headers } = await user.call('mine');
      expect([status, (await user.refresh()).error]).to.deep.equal([401, 'invalid_grant']);
      expect(headers.get('www-authenticate')).to.include('invalid_token');
    }
  });

  it('sends a client that comes back after both tokens have expired straight to the page', async () => {
    const { user, application } = await withUser();
    application.renewals.clear();
    expect((await later(3_700_000, () => user.refresh())).error).to.equal('invalid_grant');
  });

  it('outlasts a refresh route that is unavailable', async () => {
    const { user, application } = await withUser();
    application.passes.clear();
    for (const status of [404, 405, 408, 429, 500]) {
      application.failing['/renew'] = status;
      expect((await user.call('mine')).text, status).to.match(/Try again later/);
    }
    expect((await later(601_000, () => user.call('whoami'))).status).to.equal(503);
    expect((await later(601_000, () => user.refresh())).status).to.equal(200);
    application.failing = {};
    expect((await user.call('mine')).user).to.equal(EMAIL);
  });

  it('may be a cookie that changes with each request, at routes.url', async () => {
    const application = notesApplication();
    const { url } = await serveNotes(WITH_COOKIE, { routes: { url: await originOf(application.server) } });
    expect((await tryPassword(url, 'wrong')).status).to.equal(400);
    expect(application.requests[0].headers['x-forwarded-for']).to.equal('127.0.0.1');
    const user = await signedIn(url);
    for (const tool of ['mine', 'add', 'mine']) expect((await user.call(tool)).user).to.equal(EMAIL);
    expect((await user.call('locked')).text).to.include('Wrong combination');
    expect((await user.call('echo')).result.structuredContent.cookie).to.equal('[redacted]; theme=dark');
    application.passes.clear();
    expect((await user.call('mine')).status).to.equal(401);
  });

  it('stays good when calls with a cookie that changes overlap', async () => {
    const { user, application } = await withUser(WITH_COOKIE);
    expect(await together(6, async () => (await user.call('mine')).user)).to.deep.equal(Array(6).fill(EMAIL));
    expect((await user.call('mine')).user).to.equal(EMAIL);
    expect(JSON.stringify(application.requests)).not.to.include(user.tokens.access_token);
  });

  it('may be Basic, but not without `check`', async () => {
    const signIn = ({ email, password }) => ({
      subject: email,
      headers: { authorization: `Basic ${btoa(`${email}:${password}`)}` },
    });
    const { url, user } = await withUser({ signIn, check: '/me' });
    expect([(await user.call('mine')).user, (await tryPassword(url, 'wrong')).status]).to.deep.equal([EMAIL, 400]);
    for (const options of [{ signIn }, { ...WITH_COOKIE, check: undefined }]) {
      expect((await tryPassword((await serveNotes(options)).url)).status).to.equal(503);
    }
  });

  it('is no sign-in when the application answered 200 with no token', async () => {
    const { url, application } = await serveNotes();
    application.failing['/login'] = 200;
    expect((await tryPassword(url)).status).to.equal(400);
  });
});

describe('a signIn that fails', () => {
  it('asks again with 503, and keeps the password out of the page and the log', async () => {
    const quoting = (fields) => Promise.reject(new Error(`${JSON.stringify(fields)} ${new URLSearchParams(fields)}`));
    for (const signIn of [WITH_JWT.signIn, quoting, () => ({ headers: {} })]) {
      const { url, application } = await serveNotes({ signIn });
      application.failing['/login'] = 500;
      let page;
      const log = await captureStderr(async () => (page = await tryPassword(url)));
      expect(page.status).to.equal(503);
      expect(page.html).to.include('<form').and.include(log.at(-1).reference);
      expect(page.html + JSON.stringify(log)).not.to.include('horse');
    }
  });
});

describe('sign-ins in a store', () => {
  muteStderr();
  const url = 'https://notes.example/mcp';
  const failure = (...args) => openNode(notesApplication(), ...args).then(() => '', String);

  it('need a secret, and a store that keeps values', async () => {
    expect(await failure({ url, ...WITH_JWT }, { store: createMemoryStore() })).to.match(/secret[^]*invalid-login/);
    const store = { ...createMemoryStore(), get: undefined, set: undefined, delete: undefined };
    expect(await failure({ url, secret: SECRET, ...WITH_JWT }, { store })).to.match(/cannot keep values/);
  });

  it('are all that a store with no values cannot serve', async () => {
    const { count, spend, publish, subscribe, close } = createMemoryStore();
    const counted = [];
    const store = { count: (...args) => (counted.push(args), count(...args)), spend, publish, subscribe, close };
    const auth = {
      issuer: 'https://login.example',
      resource: url,
      verify: (token) => ({ token, scopes: ['notes:read'] }),
    };
    const options = { store, auth, allowedHosts: ['notes.example'], limits: { rate: { calls: 5, perMs: 60_000 } } };
    const node = await openNode(notesApplication(), { url, ...WITH_JWT }, options);
    const user = await visitor(url, { client: {}, send: (...request) => node.fetch(new Request(...request)) });
    expect([(await user.call('read', 'a-token')).text, counted.length]).to.deep.equal(['read', 1]);
  });

  it('still open in format 1', async () => {
    const { savedAt, client, tokens, values } = JSON.parse(
      readFileSync(new URL('fixtures/format-1.json', import.meta.url), 'utf8'),
    );
    await later(savedAt - Date.now(), async () => {
      const store = createMemoryStore();
      for (const [key, value] of Object.entries(values)) await store.set(key, value, 600_000);
      const node = await openNode(notesApplication(), { url, secret: SECRET, ...WITH_JWT }, { store });
      const user = await visitor(url, { client, send: (...request) => node.fetch(new Request(...request)) });
      expect((await user.call('whoami', tokens.access_token)).text).to.equal(`${EMAIL} notes:read`);
      expect((await user.refresh(tokens.refresh_token)).status).to.equal(200);
      for (const [key, value] of Object.entries(values)) await store.set(key, value.replace(/^1/, '2'), 600_000);
      expect((await user.call('whoami', tokens.access_token)).status).to.equal(503);
    });
  });
});
