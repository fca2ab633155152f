import { AsyncLocalStorage } from 'node:async_hooks';
import { expect } from 'chai';
import { connectClient, connectHttp, ERAS, LEGACY, names, text } from '../../../../test/support/clients.js';
import { until } from '../../../../test/support/lifetime.js';
import { authOf, json, open, quietly, say, tool } from './shop.js';

const rejection = (promise) =>
  promise.then(
    () => expect.fail('it was answered'),
    (error) => error,
  );
const answering = (answer, capabilities = { elicitation: {} }) => ({
  capabilities,
  handlers: { 'elicitation/create': answer },
});

/** A connection of one revision, with no client library to tidy what is sent. `heard` has every message. */
async function connectAs(app, protocolVersion, answer) {
  const transport = app.connect();
  const heard = [];
  transport.onmessage = (message) => {
    heard.push(message);
    if (message.method === 'elicitation/create')
      void transport.send({ jsonrpc: '2.0', id: message.id, result: answer });
  };
  await transport.start();
  let count = 0;
  const ask = async (method, params) => {
    const id = `request-${count++}`;
    await transport.send({ jsonrpc: '2.0', id, method, params });
    return (await until(() => heard.find((message) => message.id === id), method)).result;
  };
  const clientInfo = { name: 'old', version: '1' };
  await ask('initialize', { protocolVersion, capabilities: { elicitation: {} }, clientInfo });
  await transport.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
  return { heard, call: (name, args, _meta) => ask('tools/call', { name, arguments: args, _meta }) };
}

describe('what a client is sent', () => {
  quietly();
  let app;
  const contexts = [];
  before(() => {
    app = open(
      {
        echo: tool((result) => result),
        ask: tool(async ({ form }, context) => json(await context.elicit('Fill it in.', form))),
        visit: tool(async ({ url }, context) => json(await context.elicitUrl('Pay here.', url))),
        keep: tool(async (_, context) => (contexts.push(context), await context.progress(1), say(''))),
      },
      { errors: 'exposed' },
    );
  });

  it("has a long call's parts as text, if its revision has no structured content", async () => {
    const rows = tool(() => ({ content: [], structuredContent: { rows: Array(500).fill(7) } }), { task: true });
    const { call } = await connectAs(open({ rows }, { results: { maxChars: 600 } }), '2025-03-26');
    const { content, structuredContent } = await call('rows');
    expect(content[0].text).to.equal(JSON.stringify(structuredContent));
  });

  it('has no block that its revision lacks', async () => {
    const content = [
      { type: 'resource_link', uri: 'shop://1', name: 'one' },
      { type: 'audio', data: 'AQ==', mimeType: 'audio/wav' },
    ];
    for (const [version, types] of [
      ['2024-11-05', ['text', 'resource']],
      ['2025-03-26', ['text', 'audio']],
      ['2025-06-18', ['resource_link', 'audio']],
    ]) {
      const result = await (await connectAs(app, version)).call('echo', { content });
      expect(result.content.map(({ type }) => type)).to.deep.equal(types);
      expect(JSON.stringify(result)).to.include('shop://1').and.include('AQ==');
    }
  });

  it('has the JSON as text, if its revision has no structured content', async () => {
    const { call } = await connectAs(app, '2025-03-26');
    expect(text(await call('echo', { content: [], structuredContent: { a: 1 } }))).to.equal('{"a":1}');
  });

  it('has no progress after the result', async () => {
    const { call, heard } = await connectAs(app, LEGACY);
    await call('keep', {}, { progressToken: 'p' });
    await contexts[0].progress(2);
    await call('echo', say(''));
    expect(heard.flatMap(({ params }) => params?.progress ?? [])).to.deep.equal([1]);
  });

  it('has no form that the protocol, or its revision, does not allow', async () => {
    const { call, heard } = await connectAs(app, '2025-06-18', { action: 'accept', content: { field: 's' } });
    const ask = (field) => call('ask', { form: { type: 'object', properties: { field } } });
    expect(text(await ask({ type: 'object', properties: {} }))).to.include('not valid at "field"');
    expect(text(await ask({ type: 'array', items: { type: 'string', enum: ['s'] } }))).to.include('cannot show');
    expect((await ask({ type: 'string', oneOf: [{ const: 's', title: 'Small' }] })).isError).not.to.equal(true);
    expect(heard.flatMap(({ params }) => params?.requestedSchema.properties.field ?? [])).to.deep.equal([
      { type: 'string', enum: ['s'], enumNames: ['Small'] },
    ]);
  });

  for (const era of ERAS) {
    it(`has a page to open only if it takes those, and only at an http URL (${era})`, async () => {
      const asked = [];
      const accept = ({ params }) => (asked.push(params), { action: 'accept' });
      const able = await connectClient(app.connect(), { era, ...answering(accept, { elicitation: { url: {} } }) });
      const url = 'https://pay.example/1';
      expect((await able.call('visit', { url })).structuredContent).to.deep.equal({ action: 'accept' });
      expect(text(await able.call('visit', { url: 'file:///notes.txt' }))).to.include('https or http');
      const unable = await connectClient(app.connect(), { era, ...answering(accept) });
      expect(await unable.call('visit', { url }).then(text, String)).to.include('elicitation capability');
      expect(asked).to.have.length(1);
      expect(asked[0]).to.include({ mode: 'url', message: 'Pay here.', url });
    });

    it(`is a refusal for a cursor that the server never gave (${era})`, async () => {
      const { client } = await connectClient(app.connect(), { era });
      expect((await rejection(client.listTools({ cursor: 'invented' }))).code).to.equal(-32602);
    });

    it(`is a notice after listChanged (${era})`, async () => {
      let isShown = false;
      const changing = open({ late: tool(() => say('')) }, { visible: () => isShown });
      const { client } = await connectClient(changing.connect(), { era });
      expect(client.getServerCapabilities().tools.listChanged).to.equal(true);
      let isTold = false;
      client.setNotificationHandler('notifications/tools/list_changed', () => void (isTold = true));
      if (era !== LEGACY) await client.listen({ toolsListChanged: true });
      isShown = true;
      changing.listChanged();
      await until(() => isTold, 'the notice', 20_000);
      expect(names((await client.listTools()).tools)).to.deep.equal(['late']);
    });
  }
});

describe('confirmFallback', () => {
  quietly();
  const empty = tool(() => say('emptied'), { confirm: 'Empty it?' });

  for (const era of ERAS) {
    it(`trusts only a client that cannot be asked, and only when it calls the tool by name (${era})`, async () => {
      expect((await (await connectClient(open({ empty }).connect(), { era })).call('empty')).isError).to.equal(true);
      const app = open({ empty }, { confirmFallback: 'client', search: true });
      const { call } = await connectHttp((await app.listen({ port: 0 })).url, { era });
      expect(text(await call('empty'))).to.equal('emptied');
      const able = await connectClient(app.connect(), { era, ...answering(() => ({ action: 'decline' })) });
      for (const result of [
        await call('call_tool', { name: 'empty' }),
        await app.call('empty'),
        await app.callInFull('empty'),
        await able.call('empty'),
      ]) {
        expect(text(result)).to.include('The tool did not run');
      }
    });
  }
});

describe('app.call', () => {
  quietly();
  const storage = new AsyncLocalStorage();
  let app;
  before(() => {
    app = open({
      who: tool((_, { auth, headers }) => say(`${auth?.extra.sub} ${headers?.get('x-tenant')}`), { scopes: ['boss'] }),
      remove: tool(() => say('removed'), { confirm: 'Remove {id}?' }),
      hang: tool(() => new Promise(() => {})),
      enter: tool(({ name }) => {
        const found = storage.getStore();
        storage.enterWith(name);
        return say(String(found));
      }),
    });
  });

  it('is the owner, or else the given caller with only their scopes', async () => {
    expect(text(await app.call('who'))).to.equal('undefined undefined');
    expect(text(await app.call('who', {}, { auth: authOf('ann+boss'), headers: { 'X-Tenant': 'a' } }))).to.equal(
      'ann a',
    );
    expect((await rejection(app.call('who', {}, { auth: authOf('ann') }))).message).to.include('not found');
  });

  it('confirms only on true', async () => {
    const remove = async (confirm) => text(await app.call('remove', { id: 7 }, { confirm }));
    expect(await remove(async (question) => question === 'Remove 7?')).to.equal('removed');
    for (const answer of [false, 'no', undefined]) expect(await remove(() => answer)).to.include('did not confirm');
  });

  it("rejects with the signal's reason", async () => {
    const controller = new AbortController();
    const calling = rejection(app.call('hang', {}, { signal: controller.signal }));
    controller.abort(new Error('Enough.'));
    expect((await calling).message).to.equal('Enough.');
  });

  it("keeps one call's async context from the next", async () => {
    const results = await Promise.all(['ann', 'bob'].map((name) => app.call('enter', { name })));
    expect(results.map(text)).to.deep.equal(['undefined', 'undefined']);
  });
});
