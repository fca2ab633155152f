import { expect } from 'chai';
import { until } from '../support/lifetime.js';
import { said, scripted } from './scripted-server.js';
import { open, tool } from './servers.js';

const redirectUrl = 'http://127.0.0.1/callback';

/** A server that is its own authorisation server. `grants` holds the type of each request for a token. */
async function guarded() {
  const state = { grants: [], token: '' };
  function first({ url, headers }, response, body) {
    const origin = `http://${headers.host}`;
    const json = (value) => response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (url.includes('protected-resource')) return json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
    if (url.includes('authorization-server')) {
      const endpoints = { authorization_endpoint: `${origin}/authorize`, token_endpoint: `${origin}/token` };
      const supported = { response_types_supported: ['code'], code_challenge_methods_supported: ['S256'] };
      return json({ issuer: origin, ...endpoints, ...supported });
    }
    if (url === '/token') {
      const count = state.grants.push(new URLSearchParams(body).get('grant_type'));
      state.token = `access-token-${count}`;
      return json({ access_token: state.token, refresh_token: `refresh-token-${count}`, token_type: 'Bearer' });
    }
    const isLetIn = state.token && headers.authorization === `Bearer ${state.token}`;
    return !isLetIn && response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
  }
  const call = ({ name }, { headers }) =>
    name === 'go' ? said('gone') : { error: { code: -32603, message: `${headers.authorization} and refresh-token-1` } };
  const { url } = await scripted({ first, call, list: () => ({ tools: [tool('go'), tool('quote')] }) });
  return { url, state };
}

function provider() {
  const kept = {};
  return {
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl] },
    state: () => 'this-sign-in',
    clientInformation: () => ({ client_id: 'tests' }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    redirectToAuthorization() {},
  };
}

const approve = (page) => new URLSearchParams({ code: 'one-time-code', state: page.searchParams.get('state') });

describe('a server behind OAuth', () => {
  async function bridged(authorize, lifecycle) {
    const { url, state } = await guarded();
    return { state, ...(await open({ shop: { url, authProvider: provider(), authorize } }, lifecycle)) };
  }

  it('is signed in to once, and calls that are refused together share one refresh', async () => {
    const { state, ask } = await bridged(approve);
    state.token = '';
    expect(await Promise.all([1, 2, 3].map(() => ask('shop', 'go')))).to.eql(['gone', 'gone', 'gone']);
    expect(state.grants).to.eql(['authorization_code', 'refresh_token']);
  });

  it('has its tokens masked wherever it quotes them', async () => {
    const { bridge, run } = await bridged(approve);
    const response = await run('shop', 'quote');
    expect(response.text).to.contain('Bearer *** and ***');
    expect(JSON.stringify([response, bridge.services(), bridge.config()])).not.to.match(/(?:access|refresh)-token/);
  });

  it('joins when the person signs in after the bridge was ready', async () => {
    const signedIn = [];
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const { bridge, reaches } = await bridged((page) => (signedIn.push(page), held.then(() => approve(page))), {
      readyMs: 0,
    });
    await until(() => signedIn.length, 'the sign-in page');
    expect(bridge.isConnected('shop')).to.equal(false);
    release();
    await reaches('shop', 'healthy');
    expect(signedIn).to.have.length(1);
  });

  for (const [what, authorize, reason] of [
    ['there is no authorize', undefined, /the config has no `authorize`/],
    ['the person says no', () => new URLSearchParams('error=access_denied&state=this-sign-in'), /access_denied/],
    ['the callback is of another sign-in', () => new URLSearchParams('code=x&state=other'), /another sign-in/],
  ]) {
    it(`stays down with the reason, and asks the person only once, if ${String(what)}`, async () => {
      let asked = 0;
      const counting = authorize && (() => (asked++, authorize()));
      const { state, metadata, reaches } = await bridged(counting, { maxReconnects: 2 });
      await reaches('shop', 'unreachable');
      expect(metadata('shop').errorMessage).to.match(reason);
      expect([asked, state.grants]).to.eql([authorize ? 1 : 0, []]);
    });
  }
});
