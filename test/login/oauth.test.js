import { createServer } from 'node:http';
import { connect } from 'node:net';
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { expect } from 'chai';
import express from 'express';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { globalHttpsAgent } from 'request-filtering-agent';
import { createMemoryStore } from '../../packages/core/dist/serve/store/memory-store.js';
import { muteStderr, originOf } from '../production/support/bank.js';
import { connectClient, ERAS, text } from '../support/clients.js';
import { openNode, PASSWORD, SECRET, serveNotes, WITH_JWT } from './support/notes.js';
import { CALLBACK, later, openForm, register, signedIn, visitor } from './support/visitor.js';

const ANN = { email: 'ann@example.com', password: PASSWORD };

function clientMemory() {
  const saved = {};
  const kept = (get, set) => ({ [get]: () => saved[get], [set]: (value) => void (saved[get] = value) });
  return {
    redirectUrl: CALLBACK,
    clientMetadata: { redirect_uris: [CALLBACK], scope: 'anything' },
    ...kept('clientInformation', 'saveClientInformation'),
    ...kept('tokens', 'saveTokens'),
    ...kept('codeVerifier', 'saveCodeVerifier'),
    ...kept('discoveryState', 'saveDiscoveryState'),
    ...kept('link', 'redirectToAuthorization'),
    invalidateCredentials: (what) => void (saved[what] = undefined),
  };
}

describe('the authorisation server of login()', () => {
  muteStderr();
  let url, application;
  beforeEach(async () => ({ url, application } = await serveNotes()));

  for (const era of ERAS) {
    it(`takes the official client from a bare URL to a call, a refresh and the page again, in ${era}`, async () => {
      const authProvider = clientMemory();
      const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
      const refusal = await new Client({ name: 'tests', version: '1' }).connect(transport()).catch((error) => error);
      expect(refusal).to.be.instanceOf(UnauthorizedError);
      await transport().finishAuth((await (await openForm(authProvider.link())).submit(ANN)).back);
      const { call, tools } = await connectClient(transport(), { era });
      expect(tools).to.include.keys('read').and.not.to.include.keys('purge');
      authProvider.tokens().access_token = 'worn-out';
      const answers = await Promise.all([1, 2, 3, 4].map(() => call('whoami')));
      expect(answers.map(text)).to.deep.equal(Array(4).fill('ann@example.com notes:read'));
      authProvider.redirectToAuthorization(undefined);
      application.passes.clear();
      application.renewals.clear();
      expect(await call('mine').catch((error) => error)).to.be.instanceOf(UnauthorizedError);
      expect((await openForm(authProvider.link())).html).to.include('<form');
    });
  }

  it('works through fetch at a public URL, with no allowedHosts or allowedOrigins', async () => {
    for (const address of ['https://notes.example/api/mcp', 'https://notes.example']) {
      const node = await openNode(application, { url: address, ...WITH_JWT });
      const send = (to, init) => node.fetch(new Request(to === 'https://notes.example' ? `${to}/mcp` : to, init));
      const user = await visitor(address, { send });
      expect((await user.page()).headers.get('set-cookie')).to.match(/^__Host-.*; HttpOnly; SameSite=Lax; Secure$/);
      expect((await (await user.signIn()).call('mine')).user).to.equal(ANN.email);
      expect(application.requests.findLast(({ line }) => line === 'POST /login').headers.host).to.equal(
        'notes.example',
      );
    }
  });

  it("works behind a host's body parsers, and leaves its other paths alone", async () => {
    const host = (handler) =>
      express().use(express.json(), express.urlencoded({ extended: true }), handler, (_, response) =>
        response.send('host'),
      );
    const site = await serveNotes(WITH_JWT, {}, { host });
    expect((await (await signedIn(site.url)).call('mine')).user).to.equal(ANN.email);
    for (const path of [
      '/oauth/token',
      '/.well-known/openid-configuration',
      '/.well-known/oauth-authorization-server',
    ]) {
      expect(await (await fetch(new URL(path, site.url))).text(), path).to.equal('host');
    }
  });

  it('gives the scopes that the person has and the client asked for', async () => {
    const scopesAfter = async (scope) => {
      const user = await (await visitor(url)).signIn(ANN.email, { scope });
      return [user.tokens.scope, (await user.call('read')).status, (await user.call('purge')).status];
    };
    expect(await scopesAfter(undefined)).to.deep.equal(['notes:read', 200, 403]);
    expect(await scopesAfter('openid offline_access')).to.deep.equal(['notes:read', 200, 403]);
    expect(await scopesAfter('notes:admin')).to.deep.equal([undefined, 403, 403]);
  });

  it('shows no form for a request that is wrong, and redirects only to loopback', async () => {
    const user = await visitor(url, { metadata: { redirect_uris: [CALLBACK, 'https://app.example/back'] } });
    const errorOf = async (parameters) => {
      const { status, back, html } = await user.page(parameters);
      expect(html).not.to.include('<form');
      return back?.get('error') ?? status;
    };
    expect(await errorOf({ code_challenge: '', code_challenge_method: '' })).to.equal('invalid_request');
    expect(await errorOf({ code_challenge_method: 'plain' })).to.equal('invalid_request');
    expect(await errorOf({ resource: 'https://other.example/mcp' })).to.equal('invalid_target');
    expect(await errorOf({ prompt: 'none' })).to.equal('login_required');
    expect(await errorOf({ redirect_uri: 'https://app.example/other' })).to.equal(400);
    expect(await errorOf({ redirect_uri: 'https://app.example/back', code_challenge: '' })).to.equal(400);
    expect(await errorOf({ client_id: `${user.client.client_id.slice(0, -4)}AAAA` })).to.equal(400);
    expect((await user.page({ resource: `${url.replace('http', 'HTTP')}/`, nonce: 'n' })).status).to.equal(200);
  });

  it('registers what real clients send, and refuses what could run script or fill a URL', async () => {
    const device = 'urn:ietf:params:oauth:grant-type:device_code';
    for (const uri of ['cursor://app.example/callback', 'https://app.example/back', 'http://localhost/back']) {
      const answer = await register(url, {
        redirect_uris: [uri],
        grant_types: ['authorization_code', device],
        logo_uri: '',
      });
      expect(answer, uri).to.deep.include({ status: 201, grant_types: ['authorization_code'] });
    }
    for (const uris of [
      ['javascript:alert(1)'],
      ['http://app.example/back'],
      [],
      'x',
      [`${CALLBACK}/${'x'.repeat(5000)}`],
    ]) {
      for (const type of [undefined, 'native', 'web']) {
        const { status } = await register(url, { redirect_uris: uris, application_type: type });
        expect(status, `${type} ${String(uris)}`).to.equal(400);
      }
    }
  });

  it('wants the secret of a client that has one', async () => {
    const user = await visitor(url, { metadata: { token_endpoint_auth_method: undefined } });
    const basic = (secret) => ({ authorization: `Basic ${btoa(`${user.client.client_id}:${secret}`)}` });
    const code = await user.code(ANN.email);
    expect(await user.redeem(code, {}, basic('wrong'))).to.include({ status: 401, error: 'invalid_client' });
    expect((await user.redeem(code, {}, basic(user.client.client_secret))).status).to.equal(200);
  });

  it('takes the form only with its own cookie, from its own origin, within the hour', async () => {
    const user = await visitor(url);
    const [page, other] = [await user.page(), await user.page()];
    const forged = [{ cookie: '' }, { cookie: other.cookie }, { origin: 'http://localhost:1' }, { origin: 'null' }];
    for (const headers of forged) expect((await page.submit(ANN, headers)).status).to.equal(403);
    expect((await later(3_700_000, () => page.submit(ANN))).status).to.equal(403);
    expect(application.requests).to.deep.equal([]);
    const { back } = await page.submit({ _cancel: '1' });
    expect(Object.fromEntries(back)).to.deep.equal({ error: 'access_denied', state: 'a b&c', iss: url });
  });

  it('exchanges a code once, for its client and verifier, and ends the sign-in if it comes again', async () => {
    const user = await visitor(url);
    const code = await user.code(ANN.email);
    expect((await user.redeem(code, { code_verifier: 'v'.repeat(43) })).error).to.equal('invalid_grant');
    expect((await user.redeem(code, { client_id: (await register(url)).client_id })).error).to.equal('invalid_grant');
    expect((await later(61_000, () => user.redeem(code))).error).to.equal('invalid_grant');
    user.tokens = await user.redeem(code);
    expect((await user.call('mine')).status).to.equal(200);
    expect((await user.redeem(code)).error).to.equal('invalid_grant');
    expect((await user.call('mine')).status).to.equal(401);
  });

  it('rotates a refresh token, repeats the answer briefly, and ends the sign-in at a later use', async () => {
    const user = await signedIn(url);
    const [first, second] = await Promise.all([user.refresh(), user.refresh()]);
    expect([second, await user.refresh()]).to.deep.equal([first, first]);
    expect(first.refresh_token).to.be.a('string').and.not.equal(user.tokens.refresh_token);
    expect((await user.refresh(undefined, { client_id: (await register(url)).client_id })).status).to.equal(400);
    expect((await user.call('mine', first.access_token)).status).to.equal(200);
    expect((await later(11_000, () => user.refresh())).error).to.equal('invalid_grant');
    expect((await user.call('mine', first.access_token)).status).to.equal(401);
  });

  it('lets an access token last an hour and a sign-in 30 days, and takes no other token for one', async () => {
    const user = await signedIn(url);
    expect((await user.call('whoami', user.tokens.refresh_token)).status).to.equal(401);
    expect((await later(3_601_000, () => user.call('whoami'))).status).to.equal(401);
    const renewed = await later(29 * 86_400_000, () => user.refresh());
    expect(renewed.status).to.equal(200);
    expect((await later(31 * 86_400_000, () => user.refresh(renewed.refresh_token))).error).to.equal('invalid_grant');
  });

  it('revokes a token only for its own client', async () => {
    const user = await signedIn(url);
    await (await visitor(url)).ask('revoke', { token: user.tokens.refresh_token });
    expect((await user.call('mine')).status).to.equal(200);
    expect((await user.ask('revoke', { token: user.tokens.refresh_token })).status).to.equal(200);
    expect([(await user.call('mine')).status, (await user.refresh()).status]).to.deep.equal([401, 400]);
  });

  it('limits guesses for an account however it is spelt, but not right passwords', async () => {
    const page = await (await visitor(url)).page();
    for (let time = 0; time < 12; time++) expect((await page.submit(ANN)).status).to.equal(303);
    const spellings = ['ANN@example.com', ' ann@example.com', 'änn@example.com'];
    const guesses = await Promise.all(
      Array.from({ length: 15 }, (_, at) => page.submit({ email: spellings[at % 3], password: 'no' })),
    );
    expect(guesses.filter(({ status }) => status === 429)).to.have.length(5);
    expect(application.times('POST /login')).to.equal(22);
    expect(Number((await page.submit(ANN)).headers.get('retry-after'))).to.be.within(1, 900);
  });

  it('forgives no guesses because an account with a like name signs in', async () => {
    const page = await (await visitor(url)).page();
    const guess = async () => (await page.submit({ ...ANN, password: 'no' })).status;
    for (let time = 0; time < 9; time++) expect(await guess()).to.equal(400);
    expect((await page.submit({ ...ANN, email: 'änn@example.com' })).status).to.equal(303);
    expect([await guess(), await guess()]).to.deep.equal([400, 429]);
  });

  it("limits guesses for an IPv6 network, and tells the application the person's address", async () => {
    const site = await serveNotes(WITH_JWT, { trustProxy: 1 });
    const page = await (await visitor(site.url)).page();
    const guess = async (at, address) =>
      (await page.submit({ email: `u${at}`, password: 'no' }, { 'x-forwarded-for': address })).status;
    const statuses = await Promise.all(Array.from({ length: 63 }, (_, at) => guess(at, `2001:db8::${at + 1}`)));
    expect(statuses.filter((status) => status === 429)).to.have.length(3);
    expect(await guess(0, '2001:db8:0:1::1')).to.equal(400);
    expect(site.application.requests.at(-1).address).to.equal('2001:db8:0:1::1');
  });

  it('stores nothing but counts for a stranger', async () => {
    const written = [];
    const store = { ...createMemoryStore(), set: (key) => written.push(key), spend: (key) => written.push(key) };
    const user = await visitor((await serveNotes({ ...WITH_JWT, secret: SECRET }, { store })).url);
    expect((await (await user.page()).submit({ ...ANN, password: 'no' })).status).to.equal(400);
    expect([(await user.redeem('made-up')).status, (await user.refresh('made-up')).status]).to.deep.equal([400, 400]);
    expect(written).to.deep.equal([]);
  });

  describe('with a client ID metadata document', () => {
    const documents = {};
    let port, connections;
    before(async () => {
      const server = createServer(({ url: path }, response) => {
        if (path === '/moved') response.writeHead(302, { location: '/client' }).end();
        else response.end(JSON.stringify(documents[path]));
      });
      ({ port } = new URL(await originOf(server.on('connection', () => connections++))));
    });
    beforeEach(() => (connections = 0));
    afterEach(() => delete globalHttpsAgent.createConnection);
    /** Stands in for the public network: every connection goes to the mock. */
    const publish = (path, metadata) => {
      globalHttpsAgent.createConnection = () => connect(port, '127.0.0.1');
      documents[path] = {
        client_id: `https://app.example${path}`,
        redirect_uris: ['http://127.0.0.1/back'],
        ...metadata,
      };
      return visitor(url, { client: { client_id: `https://app.example${path}` } });
    };

    it('never connects to a private address', async () => {
      for (const host of ['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]']) {
        const user = await visitor(url, { client: { client_id: `https://${host}:${port}/client` } });
        expect([(await user.page()).status, (await user.redeem('code')).status], host).to.deep.equal([400, 400]);
      }
      expect(connections).to.equal(0);
    });

    it('signs the client in, and shows who published it', async () => {
      const user = await publish('/client', { client_name: 'Pocket' });
      expect((await user.page()).html).to.match(/Pocket[^]*Published by.*app\.example/);
      expect((await (await user.signIn()).call('mine')).user).to.equal(ANN.email);
    });

    it("refuses another client's document, a redirect, and one that is too long", async () => {
      const wrong = {
        '/other': { client_id: 'https://app.example/client' },
        '/moved': {},
        '/long': { pad: 'x'.repeat(70_000) },
      };
      for (const [path, metadata] of Object.entries(wrong))
        expect((await (await publish(path, metadata)).page()).status, path).to.equal(400);
    });

    it('wants proof of the key that it names', async () => {
      const { publicKey, privateKey } = await generateKeyPair('ES256');
      documents['/keys'] = { keys: [await exportJWK(publicKey)] };
      const user = await publish('/keyed', {
        token_endpoint_auth_method: 'private_key_jwt',
        jwks_uri: 'https://app.example/keys',
      });
      const { client_id: id } = user.client;
      const claims = new SignJWT({ iss: id, sub: id, aud: `${url}/oauth/token`, jti: 'one' }).setExpirationTime('1m');
      const proof = {
        client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
        client_assertion: await claims.setProtectedHeader({ alg: 'ES256' }).sign(privateKey),
      };
      const code = await user.code(ANN.email);
      expect((await user.redeem(code)).status).to.equal(401);
      user.tokens = await user.redeem(code, proof);
      expect([(await user.refresh(undefined, proof)).status, (await user.refresh()).status]).to.deep.equal([200, 401]);
    });
  });
});
