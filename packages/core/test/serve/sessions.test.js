import { expect } from 'chai';
import { callerOf } from '../../dist/serve/access/caller.js';
import { createSessions } from '../../dist/serve/http/sessions.js';
import { createBudget } from '../../dist/serve/limits/budget.js';
import { resolveLimits } from '../../dist/serve/limits/limits.js';
import { createMemoryStore } from '../../dist/serve/store/memory-store.js';
import { onCleanup } from '../../../../test/support/lifetime.js';
import { withFakeClock } from '../support/fake-clock.js';

const HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const user = (sub) => callerOf({ token: sub, clientId: 'app', scopes: [], extra: { sub } });

function sessionsWith(limits, maxHeldBytes) {
  const budget = createBudget(resolveLimits({ maxHeldBytes }));
  const parts = { budget, store: createMemoryStore(), options: { name: 'unit', version: '1' }, capabilities: {} };
  const sessions = createSessions(parts, { maxSessions: 10, idleMs: 60_000, ...limits });
  onCleanup(() => sessions.close());
  const send = (caller, method, params, headers) => {
    const request = new Request('http://localhost/mcp', { method: 'POST', headers: { ...HEADERS, ...headers } });
    return sessions.answer(request, { jsonrpc: '2.0', id: 1, method, params }, { caller });
  };
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'old', version: '1' } };
  return {
    budget,
    close: () => sessions.close(),
    open: async (caller) => (await send(caller, 'initialize', params)).headers['mcp-session-id'],
    listen: (caller, id) =>
      sessions.answer(
        new Request('http://localhost/mcp', { headers: { ...HEADERS, 'mcp-session-id': id } }),
        undefined,
        { caller },
      ),
    ping: async (caller, id) => (await send(caller, 'ping', {}, { 'mcp-session-id': id })).status,
  };
}

describe('the sessions of 2025 clients', () => {
  const [ann, bo] = [user('ann'), user('bo')];

  it('belong to the caller who opened them', async () => {
    const { open, ping } = sessionsWith();
    const id = await open(ann);
    expect([await ping(ann, id), await ping(bo, id), await ping(ann, 'other')]).to.deep.equal([200, 404, 404]);
  });

  it('expire when they are idle', () =>
    withFakeClock(async (pass) => {
      const { open, ping } = sessionsWith({ idleMs: 20 });
      const id = await open(ann);
      await pass(20);
      expect(await ping(ann, id)).to.equal(404);
    }));

  it('last while a stream of notices is open, and no longer', () =>
    withFakeClock(async (pass) => {
      const { open, ping, listen } = sessionsWith({ idleMs: 200 });
      const id = await open(ann);
      const hangUp = (await listen(ann, id)).open({ write() {}, end() {}, abort() {} });
      await pass(300);
      expect(await ping(ann, id)).to.equal(200);
      hangUp();
      await pass(300);
      expect(await ping(ann, id)).to.equal(404);
    }));

  it("count against their opener's half of the budget, and give it back", async () => {
    const { open, ping, budget, close } = sessionsWith({}, 120_000);
    const anns = await open(ann);
    const bos = [await open(bo), await open(bo), await open(bo)];
    expect([await ping(ann, anns), await ping(bo, bos[0]), await ping(bo, bos[2])]).to.deep.equal([200, 404, 200]);
    await close();
    expect(budget.held.bytes).to.equal(0);
  });

  it('are capped, and whoever opens too many loses their own least recently used', async () => {
    const { open, ping } = sessionsWith({ maxSessions: 3 });
    const [anns, first, second] = [await open(ann), await open(bo), await open(bo)];
    await ping(bo, first);
    await open(bo);
    expect([await ping(ann, anns), await ping(bo, first), await ping(bo, second)]).to.deep.equal([200, 200, 404]);
  });
});
