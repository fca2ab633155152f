import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { createGate } from '../dist/serve/access/gate.js';
import { createMemoryStore } from '../dist/serve/store/memory-store.js';
import { startIssuer } from './support/issuer.js';
import { captureStderr } from './support/stderr.js';

const resource = 'https://mcp.example.com/mcp';
const API_ID = '7c1d2e3f-0000-4000-8000-00000000000a';
const manual = readFileSync(new URL('../../../docs/guides/auth.md', import.meta.url), 'utf8');

/** The options that the manual's block of recipes gives under this comment. */
function recipeFor(name) {
  const [, text] = new RegExp(`^// ${name}\\b.*\\n(?://.*\\n)*export const \\w+ = ({[^]*?});$`, 'm').exec(manual);
  const json = text
    .replaceAll("'", '"')
    .replaceAll(/(\w+): /g, '"$1": ')
    .replace('resource,', '')
    .replace(/,\s*}/, '}');
  return JSON.parse(json);
}

async function admit(auth, token) {
  const gate = createGate({ auth: { resource, ...auth } }, () => ['pay', 'offline_access']);
  const headers = { host: 'localhost', authorization: `Bearer ${token}` };
  let admission;
  await captureStderr(
    async () => (admission = await gate.admit({ method: 'POST', path: '/mcp', header: (name) => headers[name] })),
  );
  return admission;
}

describe("real issuers' tokens", () => {
  let jwksUrl, sign;
  before(async () => {
    const issuer = await startIssuer({ resource });
    sign = await issuer.addKey({ alg: 'RS256' });
    jwksUrl = issuer.metadata.jwks_uri;
  });
  /** The client and the scopes, or the status of the refusal. The keys are always the local ones. */
  async function outcome({ issuer = 'https://login.example.com', ...auth }, claims) {
    const { caller, reply } = await admit({ ...auth, issuer, jwksUrl }, await sign({ iss: issuer, ...claims }));
    return reply?.status ?? [caller.auth.clientId, ...caller.auth.scopes].join(' ').trim();
  }

  const shapes = {
    'Entra ID': { aud: API_ID, azp: 'app', scp: 'read', roles: ['pay'], ver: '2.0' },
    Auth0: {
      aud: [resource, 'https://example.auth0.com/userinfo'],
      azp: 'app',
      scope: 'read',
      permissions: ['read', 'pay'],
    },
    Keycloak: { aud: ['orders-api', 'account'], azp: 'app', scope: 'read', realm_access: { roles: ['pay'] } },
    Okta: { aud: 'api://default', cid: 'app', scp: ['read', 'pay'] },
    Cognito: { aud: undefined, token_use: 'access', client_id: 'app', scope: 'read', 'cognito:groups': ['pay'] },
  };
  for (const [name, claims] of Object.entries(shapes)) {
    it(`are taken from ${name} with the manual's recipe, unless they are for another API`, async () => {
      const recipe = recipeFor(name);
      const client = claims.client_id ? recipe.audience : 'app';
      expect(await outcome(recipe, { ...claims, client_id: claims.client_id && client })).to.equal(
        `${client} read pay`,
      );
      expect(await outcome(recipe, { ...claims, aud: claims.aud && 'api://other' })).to.equal(401);
    });
  }

  it("are refused if they are Cognito's ID tokens, or name the audience only as their client", async () => {
    expect(await outcome({ audience: 'app' }, { aud: 'app', token_use: 'id' })).to.equal(401);
    expect(await outcome({ audience: 'app' }, { aud: undefined, client_id: 'app' })).to.equal(401);
  });

  it("have their audience's scheme and host compared without case, and the rest with it", async () => {
    const auth = { audience: ['api://Orders/v1', 'orders'] };
    const audiences = [
      'HTTPS://MCP.example.com/mcp',
      'API://orders/v1',
      'https://mcp.example.com/MCP',
      'api://orders/V1',
      'Orders',
      7,
    ];
    const outcomes = [];
    for (const aud of audiences) outcomes.push(await outcome(auth, { aud }));
    expect(outcomes).to.deep.equal(['', '', 401, 401, 401, 401]);
  });

  it('may hold scopes in a claim whose name has dots', async () => {
    const scopeClaims = ['https://example.com/roles', 'resource_access.my.api.roles', 'constructor.name', 'n'];
    const claims = {
      'https://example.com/roles': ['a b'],
      resource_access: { 'my.api': { roles: ['c'] } },
      scope: 'd',
      n: 5,
    };
    expect(await outcome({ scopeClaims }, claims)).to.equal('a b c');
  });
});

describe('a verify that never answers', () => {
  it('gets 503, so that the client keeps its token', async () => {
    const { setTimeout: real } = globalThis;
    globalThis.setTimeout = (callback) => real(callback, 1);
    const auth = { issuer: 'https://login.example.com', verify: () => new Promise(() => {}) };
    const { reply } = await admit(auth, 'token').finally(() => (globalThis.setTimeout = real));
    expect([reply.status, reply.headers['retry-after']]).to.deep.equal([503, '5']);
  });
});

describe('a challenge', () => {
  it('names the scopes in use, but never offline_access', async () => {
    const { reply } = await admit({ issuer: 'https://login.example.com', verify() {} }, 'token');
    expect(reply.headers['www-authenticate']).to.include('scope="pay"');
  });
});

describe('the values of the store in memory', () => {
  it('are refused past its size, and none is dropped to make room', async () => {
    const store = createMemoryStore(undefined, 5000);
    for (const key of ['a', 'b', 'a']) await store.set(key, 'x'.repeat(1000), 60_000);
    expect(() => store.set('c', 'x'.repeat(1000), 60_000)).to.throw(/full/);
    expect(['a', 'b', 'c'].map((key) => store.get(key)?.length)).to.deep.equal([1000, 1000, undefined]);
    await store.delete('a');
    await store.set('c', 'x'.repeat(1000), 0);
    expect([store.get('a'), store.get('c')]).to.deep.equal([undefined, undefined]);
  });
});
