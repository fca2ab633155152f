import { createServer } from 'node:http';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect } from 'chai';
import express from 'express';
import Provider from 'oidc-provider';
import { connectClient, text } from '../support/clients.js';
import { buildBank, muteStderr, originOf } from './support/bank.js';

/** A real authorisation server, whose one user signs in as Ann and agrees to whatever is asked. */
async function startAuthorisationServer(resource) {
  const routes = express();
  const issuer = await originOf(createServer(routes));
  const provider = new Provider(issuer, {
    scopes: ['openid', 'pay'],
    cookies: { keys: ['for this test'] },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ttl: { AccessToken: 600, Grant: 600, Interaction: 600, Session: 600 },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_, audience) => ({ audience, scope: 'pay', accessTokenFormat: 'jwt' }),
      },
    },
  });
  routes.get('/interaction/:uid', async (request, response) => {
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: 'ann', clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(resource, params.scope);
    await provider.interactionFinished(request, response, {
      login: { accountId: 'ann' },
      consent: { grantId: await grant.save() },
    });
  });
  routes.use(provider.callback());
  return issuer;
}

/** Follows redirects with cookies, as a browser would, until one leaves the authorisation server. */
async function browse(url, cookies = new Map()) {
  const response = await fetch(url, { redirect: 'manual', headers: { cookie: [...cookies.values()].join('; ') } });
  for (const [pair] of response.headers.getSetCookie().map((cookie) => cookie.split(';')))
    cookies.set(pair.split('=')[0], pair);
  expect(response.status, await response.text()).to.equal(303);
  const next = new URL(response.headers.get('location'), url);
  return next.origin === url.origin ? browse(next, cookies) : next;
}

function clientMemory(redirectUrl) {
  const saved = {};
  const kept = (get, set) => ({ [get]: () => saved[get], [set]: (value) => void (saved[get] = value) });
  return {
    redirectUrl,
    clientMetadata: {
      redirect_uris: [redirectUrl],
      token_endpoint_auth_method: 'none',
      grant_types: ['authorization_code'],
    },
    ...kept('clientInformation', 'saveClientInformation'),
    ...kept('tokens', 'saveTokens'),
    ...kept('codeVerifier', 'saveCodeVerifier'),
    ...kept('discoveryState', 'saveDiscoveryState'),
    ...kept('authorizationUrl', 'redirectToAuthorization'),
  };
}

describe('the official client and a real authorisation server', () => {
  muteStderr();

  it('get from a bare URL to a scoped call: challenge, discovery, registration, consent and token', async () => {
    const site = express();
    const origin = await originOf(createServer(site));
    const resource = `${origin}/mcp`;
    const issuer = await startAuthorisationServer(resource);
    site.use((await (await buildBank()).open({ auth: { issuer, resource } })).nodeHandler);

    const authProvider = clientMemory(`${origin}/callback`);
    const transport = () => new StreamableHTTPClientTransport(new URL(resource), { authProvider });
    const refusal = await connectClient(transport()).catch((error) => error);
    expect(refusal.message).to.match(/unauthorized/i);
    const asked = authProvider.authorizationUrl();
    expect([asked.origin, asked.searchParams.get('resource')]).to.deep.equal([issuer, resource]);

    await transport().finishAuth((await browse(asked)).searchParams);
    const { call } = await connectClient(transport());
    expect(text(await call('bank_whoami'))).to.equal('ann: pay');
    expect(text(await call('bank_pay'))).to.equal('SECRET payment');
  });
});
