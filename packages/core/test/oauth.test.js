import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { SignJWT, UnsecuredJWT } from 'jose';
import { until } from '../../../test/support/lifetime.js';
import { createGate } from '../dist/serve/access/gate.js';
import { startIssuer } from './support/issuer.js';
import { captureStderr } from './support/stderr.js';

const resource = 'https://bank.example/api/mcp';
const gateFor = (auth) => createGate({ auth: { resource, ...auth } }, () => ['pay', 'audit', 'pay']);

async function admit(gate, token, { method = 'POST', path = '/mcp', scheme = 'Bearer' } = {}) {
  const headers = { host: 'localhost', authorization: token && `${scheme} ${token}` };
  let admission;
  const log = await captureStderr(async () => {
    admission = await gate.admit({ method, path, header: (name) => headers[name], peer: '192.0.2.1' });
  });
  const { status = 200, headers: { 'www-authenticate': challenge } = {} } = admission.reply ?? {};
  return { ...admission, status, challenge, log };
}

describe('a JWT', () => {
  let issuer, sign, gate;
  before(async () => {
    issuer = await startIssuer({ resource });
    sign = await issuer.addKey({ kid: 'one' });
    gate = gateFor({ issuer: issuer.url });
  });

  it('gives the caller its subject, client, scopes and claims', async () => {
    const token = await sign({ scope: 'read  pay', client_id: 'app', tenant: 't1' });
    for (const scheme of ['Bearer', 'bearer']) {
      const { caller } = await admit(gate, token, { scheme });
      expect(caller).to.include({ id: 'subject:ann', address: '192.0.2.1' });
      expect(caller.auth).to.deep.include({ token, clientId: 'app', scopes: ['read', 'pay'] });
      expect(caller.auth.extra.tenant).to.equal('t1');
      caller.auth.extra.tenant = 'changed by one call';
    }
  });

  it('may list its scopes in scp, and have several audiences', async () => {
    for (const scp of ['read pay', ['read', 'pay']]) {
      const { caller } = await admit(gate, await sign({ scp, aud: ['https://other.example', resource] }));
      expect(caller.auth.scopes).to.deep.equal(['read', 'pay']);
    }
  });

  it('is refused with a challenge, and kept out of the log, if anything about it is wrong', async () => {
    const claims = { iss: issuer.url, aud: resource, exp: Date.now() };
    const tokens = {
      audience: await sign({ aud: 'https://bank.example' }),
      'no audience': await sign({ aud: undefined }),
      issuer: await sign({ iss: `${issuer.url}/other` }),
      expired: await sign({ exp: Math.floor(Date.now() / 1000) - 1 }),
      'no expiry': await sign({ exp: undefined }),
      early: await sign({ nbf: Math.floor(Date.now() / 1000) + 600 }),
      'bound to a key': await sign({ cnf: { jkt: 'thumbprint' } }),
      'another signer': await (await issuer.addKey({ kid: 'one', published: false }))(),
      unsigned: new UnsecuredJWT(claims).encode(),
      symmetric: await new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).sign(new Uint8Array(32)),
      'no JWT': 'not-a-token',
    };
    for (const [what, token] of Object.entries(tokens)) {
      const { status, challenge, log } = await admit(gate, token);
      expect([status, log.length], what).to.deep.equal([401, 1]);
      expect(challenge, what).to.match(
        /^Bearer error="invalid_token", scope="audit pay", error_description=".+", resource_metadata=/,
      );
      expect(JSON.stringify(log), what).not.to.include(token);
    }
  });

  it('stops working when it expires, though it was accepted before', async () => {
    const exp = Math.floor(Date.now() / 1000) + 2;
    const token = await sign({ exp });
    expect((await admit(gate, token)).status).to.equal(200);
    await sleep(exp * 1000 - Date.now() + 20);
    expect((await admit(gate, token)).challenge).to.include('expired');
  });
});

describe("an issuer's keys", () => {
  it('are found through either kind of metadata, also when the issuer has a path', async () => {
    for (const metadataPath of [
      '/.well-known/oauth-authorization-server/realm',
      '/.well-known/openid-configuration/realm',
      '/realm/.well-known/openid-configuration',
    ]) {
      const issuer = await startIssuer({ resource, path: '/realm', metadataPath });
      const token = await (await issuer.addKey({ alg: 'RS256' }))();
      expect((await admit(gateFor({ issuer: issuer.url }), token)).status, metadataPath).to.equal(200);
    }
  });

  it("are not taken from another issuer's metadata", async () => {
    const issuer = await startIssuer({ resource });
    issuer.metadata.issuer = 'https://other.example';
    const { status, log } = await admit(gateFor({ issuer: issuer.url }), await (await issuer.addKey())());
    expect(status).to.equal(503);
    expect(log[0].error.cause.message).to.match(/other\.example.*auth\.issuer/);
  });

  it('are each tried when they have no ids', async () => {
    const issuer = await startIssuer({ resource });
    const gate = gateFor({ issuer: issuer.url });
    for (const sign of [await issuer.addKey(), await issuer.addKey()]) {
      expect((await admit(gate, await sign())).status).to.equal(200);
    }
  });

  it('rotate: a new key works the first time, and a retired one stops', async () => {
    const issuer = await startIssuer({ resource });
    const gate = gateFor({ issuer: issuer.url });
    const signOld = await issuer.addKey({ kid: 'old' });
    expect((await admit(gate, await signOld())).status).to.equal(200);
    issuer.retireOldestKey();
    expect((await admit(gate, await (await issuer.addKey({ kid: 'new' }))())).status).to.equal(200);
    expect((await admit(gate, await signOld())).status).to.equal(401);
  });

  it('are fetched once for a burst of unknown key ids', async () => {
    const issuer = await startIssuer({ resource });
    const gate = gateFor({ issuer: issuer.url, jwksUrl: issuer.metadata.jwks_uri });
    await admit(gate, await (await issuer.addKey({ kid: 'one' }))());
    const token = await (await issuer.addKey({ kid: 'unknown', published: false }))();
    const header = (name) => ({ host: 'localhost', authorization: `Bearer ${token}` })[name];
    const burst = () => Array.from({ length: 50 }, async () => gate.admit({ method: 'POST', path: '/mcp', header }));
    const log = await captureStderr(() => Promise.all(burst()));
    expect([log.length, issuer.requests]).to.deep.equal([50, 2]);
  });

  it('out of reach give 503 and no challenge, until the issuer is back', async () => {
    const issuer = await startIssuer({ resource });
    const gate = gateFor({ issuer: issuer.url });
    const token = await (await issuer.addKey())();
    issuer.down = true;
    const { status, challenge, reply, log } = await admit(gate, token);
    expect([status, challenge, log[0].event]).to.deep.equal([503, undefined, 'issuer-unavailable']);
    expect(reply.body).to.include(log[0].reference);
    issuer.down = false;
    expect((await admit(gate, token)).status).to.equal(200);
  });

  it('are refreshed after ten minutes, and outlast an outage for an hour', async () => {
    const issuer = await startIssuer({ resource });
    const gate = gateFor({ issuer: issuer.url, jwksUrl: issuer.metadata.jwks_uri });
    const token = await (await issuer.addKey())();
    await admit(gate, token);
    issuer.down = true;
    const { now } = Date;
    try {
      Date.now = () => now() + 11 * 60_000;
      expect((await admit(gate, token)).status).to.equal(200);
      await until(() => issuer.requests === 2, 'a refresh');
      Date.now = () => now() + 61 * 60_000;
      expect((await admit(gate, token)).status).to.equal(503);
    } finally {
      Date.now = now;
    }
  });
});

describe('a verify function', () => {
  const verifying = (verify) => admit(gateFor({ issuer: 'https://login.example', verify }), 'opaque-token');
  const info = { token: 'opaque-token', clientId: 'app', scopes: ['pay'] };

  it('names the caller by its subject, or else by a digest of the token', async () => {
    expect((await verifying(() => ({ ...info, extra: { sub: 'ann' } }))).caller.id).to.equal('subject:ann');
    expect((await verifying(() => info)).caller.id).to.match(/^token:[\w-]{22}$/);
  });

  it('refuses by throwing, and is held to the expiry and resource that it returns', async () => {
    for (const verify of [
      (token) => Promise.reject(new Error(`No row for ${token}`)),
      () => undefined,
      () => false,
      () => ({ ...info, expiresAt: 1 }),
      () => ({ ...info, expiresAt: Number.NaN }),
      () => ({ ...info, resource: new URL('https://other.example/api/mcp') }),
    ]) {
      const { status, reply, log } = await verifying(verify);
      expect(status, String(verify)).to.equal(401);
      expect(JSON.stringify([reply, log])).not.to.match(/opaque-token|No row/);
    }
  });

  it("does not blame the caller for its own service's outage, nor for its own bug", async () => {
    const refused = Object.assign(new Error('connect, for opaque-token'), { code: 'ECONNREFUSED' });
    for (const verify of [() => Promise.reject(new Error('lookup', { cause: refused })), () => ({ scopes: 'pay' })]) {
      const { status, log } = await verifying(verify);
      expect(status).to.equal(503);
      expect(JSON.stringify(log)).not.to.include('opaque-token');
    }
  });
});

describe('a protected resource', () => {
  const gate = gateFor({ issuer: 'https://login.example' });
  const path = '/.well-known/oauth-protected-resource/api/mcp';

  it('points a caller with no bearer token to its metadata, and names no error', async () => {
    for (const { status, challenge } of [await admit(gate), await admit(gate, 'YTpi', { scheme: 'Basic' })]) {
      expect([status, challenge]).to.deep.equal([
        401,
        `Bearer scope="audit pay", resource_metadata="https://bank.example${path}"`,
      ]);
    }
  });

  it('publishes its metadata to anyone', async () => {
    expect([path, '/.well-known/oauth-protected-resource', `${path}/x`].map(gate.owns)).to.deep.equal([
      true,
      true,
      false,
    ]);
    expect(JSON.parse((await admit(gate, undefined, { method: 'GET', path })).reply.body)).to.deep.equal({
      resource,
      authorization_servers: ['https://login.example'],
      bearer_methods_supported: ['header'],
      scopes_supported: ['audit', 'pay'],
    });
  });

  it('asks for the missing scopes beside those held, as text that is safe in a header', async () => {
    let reply;
    await captureStderr(() => (reply = gate.challenge({ auth: { scopes: ['read', 'a"\r\nb'] } }, ['pay'])));
    expect(reply.status).to.equal(403);
    expect(reply.headers['www-authenticate']).to.include('error="insufficient_scope", scope="read a\\"??b pay"');
  });

  it('does not start with an issuer or resource that is no URL', () => {
    expect(() => gateFor({ issuer: 'login.example' })).to.throw(/auth\.issuer[^]*invalid-auth/);
    expect(() => gateFor({ issuer: 'https://login.example', resource: '/mcp' })).to.throw(/auth\.resource/);
  });
});
