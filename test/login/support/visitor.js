import { createHash, randomBytes } from 'node:crypto';
import { read, requestInit } from '../../production/support/wire.js';
import { PASSWORD } from './notes.js';

/** Never fetched: a test reads the redirect to it. */
export const CALLBACK = 'http://127.0.0.1:9/back';

const jsonOf = async (response) => ({ status: response.status, ...(await response.json()) });

/** Opens a sign-in page as a browser with no script would. */
export async function openForm(link, send = fetch, cookie) {
  async function pageOf(response) {
    const { status, headers } = response;
    const html = await response.text();
    cookie = headers.get('set-cookie')?.split(';')[0] ?? cookie;
    const back = headers.has('location') ? new URL(headers.get('location')).searchParams : undefined;
    async function submit(values, more) {
      const body = new URLSearchParams({ _ticket: /name="_ticket" value="(.+?)"/.exec(html)[1], ...values });
      const action = new URL(/action="(.+?)"/.exec(html)[1], link);
      const sent = { cookie, origin: action.origin, ...more };
      return pageOf(await send(action, { method: 'POST', body, headers: sent, redirect: 'manual' }));
    }
    return { status, headers, html, back, cookie, submit };
  }
  return pageOf(await send(link, { redirect: 'manual' }));
}

export const register = async (url, metadata, send = fetch) =>
  jsonOf(
    await send(`${url}/oauth/register`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ redirect_uris: [CALLBACK], token_endpoint_auth_method: 'none', ...metadata }),
    }),
  );

/** A client that takes each step of OAuth by hand, so that a test can get any of them wrong. */
export async function visitor(url, { metadata, send = fetch, client } = {}) {
  client ??= await register(url, metadata, send);
  const verifier = randomBytes(32).toString('base64url');
  const given = (fields) =>
    new URLSearchParams(Object.entries({ client_id: client.client_id, ...fields }).filter(([, value]) => value));
  const self = {
    client,
    link: (parameters) =>
      `${url}/oauth/authorize?${given({
        response_type: 'code',
        redirect_uri: CALLBACK,
        state: 'a b&c',
        code_challenge: createHash('sha256').update(verifier).digest('base64url'),
        code_challenge_method: 'S256',
        ...parameters,
      })}`,
    page: (parameters) => openForm(self.link(parameters), send),
    ask: async (endpoint, fields, headers) =>
      jsonOf(await send(`${url}/oauth/${endpoint}`, { method: 'POST', body: given(fields), headers })),
    code: async (email, parameters) =>
      (await (await self.page(parameters)).submit({ email, password: PASSWORD })).back.get('code'),
    redeem: (code, fields, headers) =>
      self.ask(
        'token',
        { grant_type: 'authorization_code', redirect_uri: CALLBACK, code, code_verifier: verifier, ...fields },
        headers,
      ),
    refresh: (token = self.tokens.refresh_token, fields) =>
      self.ask('token', { grant_type: 'refresh_token', refresh_token: token, ...fields }),
    async signIn(email = 'ann@example.com', parameters) {
      self.tokens = await self.redeem(await self.code(email, parameters));
      return self;
    },
    async call(name, token = self.tokens.access_token) {
      const headers = { authorization: `Bearer ${token}` };
      const answer = await read(await send(url, requestInit('tools/call', { name, arguments: {} }, { headers })));
      return { ...answer, text: answer.result?.content[0].text, user: answer.result?.structuredContent?.user };
    },
  };
  return self;
}

export const signedIn = async (url, email) => (await visitor(url)).signIn(email);

/** Runs `work` with the wall clock moved on. */
export async function later(ms, work) {
  const { now } = Date;
  Date.now = () => now() + ms;
  try {
    return await work();
  } finally {
    Date.now = now;
  }
}
