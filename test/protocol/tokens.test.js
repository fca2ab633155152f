import { expect } from 'chai';
import { LEGACY } from '../support/clients.js';
import { project } from '../support/project.js';
import { DESK } from './desk.js';
import { JSON_HEADERS, post, postCall } from './wire.js';

// A token is "SUBJECT.SECONDS.SCOPE".
const CONFIG = `export default {
  legacySessions: true,
  auth: {
    issuer: 'https://issuer.example',
    resource: 'https://desk.example/mcp',
    verify(token) {
      const [sub, seconds, ...scopes] = token.split('.');
      return { token, clientId: 'app', scopes, expiresAt: Date.now() / 1000 + Number(seconds), extra: { sub } };
    },
  },
};`;
const bearer = (token) => ({ authorization: `Bearer ${token}` });

describe('callers with tokens', () => {
  let url;
  before(async () => ({ url } = await project({ ...DESK, 'class2mcp.config.js': CONFIG }).http()));
  const send = (body, headers) =>
    fetch(url, {
      method: 'POST',
      headers: { ...JSON_HEADERS, ...bearer('ann.60'), ...headers },
      body: JSON.stringify(body),
    });
  async function openSession() {
    const params = { protocolVersion: LEGACY, capabilities: {}, clientInfo: { name: 'old', version: '1' } };
    const opened = await send({ jsonrpc: '2.0', id: 1, method: 'initialize', params });
    return { 'mcp-session-id': opened.headers.get('mcp-session-id') };
  }
  const batchOf = (length, name) =>
    Array.from({ length }, (_, id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name } }));

  it('keeps a confirmation across a new token of the same subject, and from any other subject', async () => {
    const close = (token, more) =>
      postCall(url, 'desk_close', { arguments: { id: 1 }, ...more }, { headers: bearer(token) });
    const { requestState } = (await close('ann.60')).result;
    const retry = { requestState, inputResponses: { confirm: { action: 'accept', content: { confirm: true } } } };
    expect((await close('bo.60', retry)).error.code).to.equal(-32602);
    expect((await close('ann.90', retry)).result)
      .to.include({ resultType: 'complete' })
      .and.not.to.have.property('isError');
  });

  it('subscribes a caller to what their scopes allow, until the token expires', async () => {
    const params = { notifications: { resourceSubscriptions: ['desk://rules', 'desk://salaries'] } };
    const heardBy = async (token) =>
      (await post(url, 'subscriptions/listen', params, { headers: bearer(token) })).text();
    const [reader, admin] = await Promise.all([heardBy('ann.1'), heardBy('ann.1.admin')]);
    expect(reader).to.include('desk://rules').and.not.to.include('salaries');
    expect(admin).to.include('desk://salaries');
  });

  it("ends a session's stream of notices when the token expires", async () => {
    const headers = { ...JSON_HEADERS, ...bearer('ann.1'), ...(await openSession()) };
    for (let stream = 0; stream < 2; stream++) {
      const response = await fetch(url, { headers });
      expect([response.status, await response.text()]).to.deep.equal([200, '']);
    }
  });

  it('ends the stream of a call that a session cancels', async () => {
    const headers = await openSession();
    const waiting = await send({ jsonrpc: '2.0', id: 2, method: 'tools/call', params: { name: 'desk_wait' } }, headers);
    await send({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 2 } }, headers);
    expect(await waiting.text()).to.equal('');
  });

  it('challenges a batch that holds a scoped call, and refuses a long one', async () => {
    expect((await send(batchOf(2, 'desk_purge'))).status).to.equal(403);
    expect((await (await send(batchOf(16, 'desk_history'))).text()).match(/"result"/g)).to.have.length(16);
    expect((await send(batchOf(17, 'desk_history'))).status).to.equal(400);
  });
});
