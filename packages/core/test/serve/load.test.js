import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { InMemoryTransport, McpServer } from '@modelcontextprotocol/server';
import { expect } from 'chai';
import { connectClient, text } from '../../../../test/support/clients.js';
import { onCleanup, until } from '../../../../test/support/lifetime.js';
import { createRouteCaller } from '../../dist/call/routes/caller.js';
import { MemoryAgent } from '../../dist/call/routes/memory-connection.js';
import { AUTH, callOf, LEGACY, messagesIn, openCounter, requestOf, textIn } from '../support/counter.js';
import { withFakeClock } from '../support/fake-clock.js';
import { captureStderr } from '../support/stderr.js';

const never = () => new Promise(() => {});

/** Runs `work` on a fake clock, with an application that has answered once. Gives the lines of its log. */
async function withCounter(options, work) {
  const { app, waiting } = openCounter({ auth: AUTH, ...options });
  await captureStderr(() => app.fetch(callOf('ping')));
  const lines = await captureStderr(() =>
    withFakeClock(async (pass) => {
      /** The answer to a request, once that much time has passed. */
      const after = async (ms, request) => (await Promise.all([app.fetch(request), pass(ms)]))[0];
      await work({ app, waiting, pass, after });
      for (const end of waiting) end();
    }),
  );
  await app.close();
  return lines;
}

describe('calls at once, over HTTP', () => {
  const limits = { maxCalls: 4 };

  it("are refused with 503 past a caller's half, while another is served", () =>
    withCounter({ limits }, async ({ app, waiting, after }) => {
      const running = [1, 2].map(() => app.fetch(callOf('wait', {}, { as: 'ann' })));
      const refused = await after(1000, callOf('ping', {}, { as: 'ann', id: 9 }));
      expect([refused.status, refused.headers.get('retry-after')]).to.deep.equal([503, '1']);
      expect(await refused.json())
        .to.include({ id: 9 })
        .and.to.have.nested.property('error.message')
        .that.includes('limits.maxCalls');
      expect(await textIn(await after(0, callOf('ping', {}, { as: 'bob' })))).to.equal('pong');
      const queued = app.fetch(callOf('ping', {}, { as: 'ann' }));
      waiting[0]();
      expect([await textIn(await Promise.race(running)), await textIn(await queued)]).to.deep.equal(['waited', 'pong']);
    }));

  it('include open streams, until they are closed', () =>
    withCounter({ limits, visible: () => true }, async ({ after }) => {
      const listen = (as) => requestOf('subscriptions/listen', { notifications: { toolsListChanged: true } }, { as });
      const streams = [await after(0, listen('ann')), await after(0, listen('ann'))];
      expect((await after(1000, listen('ann'))).status).to.equal(503);
      expect((await after(0, listen('bob'))).status).to.equal(200);
      await streams[0].body.cancel();
      expect((await after(0, listen('ann'))).status).to.equal(200);
    }));
});

describe('the memory that is held for a caller', () => {
  const limits = { maxHeldBytes: 2_000_000 };

  it('refuses with 413 a message that would parse into more', () =>
    withCounter({ limits }, async ({ after }) => {
      const data = Array.from({ length: 30_000 }, () => ({}));
      const response = await after(0, callOf('ping', { data }, { as: 'ann' }));
      expect([response.status, (await response.json()).error.message]).to.satisfy(
        ([status, message]) => status === 413 && message.includes('limits.maxHeldBytes'),
      );
    }));

  it('includes the arguments of a method that goes on after its caller has gone', () =>
    withCounter({ limits }, async ({ app, waiting, pass, after }) => {
      const [large, hangUp] = [{ text: 'x'.repeat(400_000) }, new AbortController()];
      const request = callOf('wait', large, { as: 'ann', signal: hangUp.signal });
      const abandoned = app.fetch(request);
      await pass(0);
      hangUp.abort();
      await abandoned;
      expect([request.signal.aborted, (await after(1000, callOf('ping', large, { as: 'ann' }))).status]).to.deep.equal([
        true,
        503,
      ]);
      waiting[0]();
      expect((await after(0, callOf('ping', large, { as: 'ann' }))).status).to.equal(200);
    }));

  it("includes unread answers, of which the caller loses the oldest, and another's none", async () => {
    const lines = await withCounter({ limits: { maxHeldBytes: 3_000_000 } }, async ({ after }) => {
      const page = (as) => after(0, callOf('page', { size: 760_000 }, { as }));
      const unread = [await page('bob'), await page('ann'), await page('ann')];
      expect(await textIn(await after(1000, callOf('ping', {}, { as: 'ann' })))).to.equal('pong');
      const read = await Promise.allSettled(unread.map(textIn));
      expect(read.map(({ value }) => value?.length)).to.deep.equal([760_000, undefined, 760_000]);
    });
    expect(lines.map(({ event, caller }) => [event, caller])).to.deep.equal([['answer-dropped', 'subject:ann']]);
  });
});

describe('a slow caller', () => {
  it('gets 408 if its body comes a byte at a time', () =>
    withCounter({}, async ({ app, pass }) => {
      let sender;
      const body = new ReadableStream({ start: (controller) => void (sender = controller) });
      const answer = app.fetch(callOf('ping', {}, { as: 'ann', body, duplex: 'half' }));
      for (let second = 0; second < 30; second++, await pass(1000)) sender.enqueue(Buffer.from(' '));
      expect((await answer).status).to.equal(408);
    }));

  it('loses an answer that it does not read, and keeps one that it reads slowly', () =>
    withCounter({}, async ({ pass, after }) => {
      const page = () => after(0, callOf('page', { size: 1_000_000 }, { as: 'ann' }));
      const [unread, slow] = [await page(), await page()];
      let length = 0;
      for await (const chunk of slow.body) {
        length += chunk.length;
        await pass(20_000);
      }
      expect(length).to.be.above(1_000_000);
      expect(await unread.text().catch(String)).to.include('cut off');
    }));
});

describe('a hook that never settles', () => {
  it('is answered 503 if it is verify', () =>
    withCounter({ auth: { ...AUTH, verify: never } }, async ({ after }) => {
      expect((await after(5000, callOf('ping', {}, { as: 'ann' }))).status).to.equal(503);
    }));

  it('ends a call and a list at the time limit if it is visible', () =>
    withCounter({ visible: never }, async ({ after }) => {
      for (const request of [callOf('ping', {}, { as: 'ann' }), requestOf('tools/list', {}, { as: 'ann' })]) {
        const answer = await (await after(60_000, request)).text();
        expect(answer).to.include('limits.timeoutMs').and.not.to.include('pong');
      }
    }));
});

describe('routes.headers', () => {
  it("sends no request if it answers after the call's deadline", async () => {
    const route = { framework: 'nest', verb: 'POST', path: '/pay' };
    const entry = { kind: 'tool', name: 'pay', label: 'Till.pay', class: 0, route, parameters: [] };
    const catalog = { data: { entries: [entry], types: [], routes: [] }, classes: [], libraries: {} };
    const deadline = new AbortController();
    let requests = 0;
    const routes = {
      app: (_, response) => response.end(String(++requests)),
      headers: async () => deadline.abort(new Error('Too late.')),
    };
    const caller = createRouteCaller(catalog, routes, { maxResultBytes: 1000 });
    onCleanup(() => caller.close());
    expect(await caller.call(entry, {}, { signal: deadline.signal }).catch(String)).to.include('Too late.');
    await caller.call(entry, {}, { signal: new AbortController().signal });
    expect(requests).to.equal(1);
  });
});

describe('calls through attach', () => {
  it('count towards maxCalls', async () => {
    const { app, waiting } = openCounter({ limits: { maxCalls: 2 } });
    const [near, far] = InMemoryTransport.createLinkedPair();
    const server = new McpServer({ name: 'host', version: '1' });
    app.attach(server);
    await server.connect(far);
    const { call } = await connectClient(near, { era: LEGACY });
    const first = call('wait');
    await until(() => waiting.length, 'the first call');
    await withFakeClock(async (pass) => {
      const [refusal] = await Promise.all([call('ping').catch(String), pass(1000)]);
      expect(refusal).to.include('limits.maxCalls');
    });
    waiting[0]();
    expect([text(await first), text(await call('ping'))]).to.deep.equal(['waited', 'pong']);
  });
});

describe('async context', () => {
  const NAMES = ['ann', 'bob', 'cy'];
  const NOBODY = NAMES.map(() => 'nobody');

  it('is not shared by calls from code, from a batch or from one socket', async () => {
    const { app } = openCounter();
    onCleanup(app.close);
    expect((await Promise.all(NAMES.map((name) => app.call('enter', { name })))).map(text)).to.deep.equal(NOBODY);

    const batch = NAMES.map((name, id) => ({
      jsonrpc: '2.0',
      id,
      method: 'tools/call',
      params: { name: 'enter', arguments: { name } },
    }));
    const answers = await messagesIn(
      await app.fetch(callOf('', {}, { era: '2025-03-26', body: JSON.stringify(batch) })),
    );
    expect(answers.map(({ result }) => text(result))).to.deep.equal(NOBODY);

    const socket = connect(new URL((await app.listen({ port: 0 })).url).port, '127.0.0.1');
    let heard = '';
    socket.on('data', (chunk) => (heard += chunk));
    const head = 'POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length:';
    socket.write(
      batch
        .map((each) => JSON.stringify(each))
        .map((body) => `${head} ${body.length}\r\n\r\n${body}`)
        .join(''),
    );
    const said = () => [...heard.matchAll(/"text":"(\w+)"/g)].map(([, name]) => name);
    await until(() => said().length === NAMES.length, 'the answers');
    socket.destroy();
    expect(said()).to.deep.equal(NOBODY);
  });

  it('is not shared by requests on a pooled connection in memory', async () => {
    const user = new AsyncLocalStorage();
    const sockets = new Set();
    const agent = new MemoryAgent((incoming, response) => {
      const before = user.getStore() ?? 'nobody';
      sockets.add(incoming.socket);
      user.enterWith(incoming.url);
      incoming.on('data', () => user.enterWith(incoming.url));
      incoming.on('end', () => response.end(`${before} ${user.getStore()}`));
    }, false);
    onCleanup(() => agent.destroy());
    for (const name of NAMES) {
      const sent = user.run('the MCP request', () => request({ agent, method: 'POST', path: `/${name}` }).end('body'));
      const [response] = await once(sent, 'response');
      expect((await response.toArray()).join('')).to.equal(`nobody /${name}`);
      await until(() => Object.keys(agent.freeSockets).length, 'the connection to be free');
    }
    expect(sockets.size).to.equal(1);
  });

  it("reaches the end of a request's body in memory, as it does from a socket", async () => {
    const user = new AsyncLocalStorage();
    const agent = new MemoryAgent((incoming, response) => {
      user.run('ann', () => incoming.resume().on('end', () => response.end(user.getStore())));
    }, false);
    onCleanup(() => agent.destroy());
    const [response] = await once(request({ agent, method: 'POST' }).end('body'), 'response');
    expect((await response.toArray()).join('')).to.equal('ann');
  });
});
