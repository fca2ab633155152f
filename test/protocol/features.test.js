import { expect } from 'chai';
import { connectHttp, LEGACY, MODERN, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { project } from '../support/project.js';
import { DESK, person, rejection } from './desk.js';

const MAIN = `import { createMcpApp } from '@class2mcp/core';
import { Desk, hooks } from './desk.js';
const app = await createMcpApp({ services: [Desk], legacySessions: true });
hooks.changed = app.resourceUpdated;
if (process.argv[2]) console.error((await app.listen({ port: 0 })).url);
else await app.serveStdio();`;

describe('one class, for every era and transport', () => {
  let desk, url;
  before(async () => {
    desk = project({ ...DESK, 'src/main.ts': MAIN });
    await desk.tsc();
    ({ url } = await desk.listen('dist/main.js', 'http'));
  });

  for (const [era, transport] of [MODERN, LEGACY].flatMap((era) => [
    [era, 'stdio'],
    [era, 'HTTP'],
  ])) {
    describe(`${era} over ${transport}`, () => {
      const ann = person();
      let client, call;
      const history = async () => text(await call('desk_history'));
      const read = async (uri) => (await client.readResource({ uri })).contents;
      before(async () => {
        const options = { era, capabilities: ann.capabilities, handlers: ann.handlers };
        ({ client, call } = await (transport === 'HTTP'
          ? connectHttp(url, options)
          : desk.stdio(['dist/main.js'], options)));
      });
      beforeEach(() => Object.assign(ann, { asked: [], reply: undefined }) && history());

      it('reads text, bytes and templates whose variables have types', async () => {
        expect(await read('desk://rules')).to.deep.equal([
          { uri: 'desk://rules', mimeType: 'text/markdown', text: '# Rules' },
        ]);
        expect((await read('desk://logo'))[0].blob).to.equal('AQID');
        expect(JSON.parse((await read('desk://bugs/tickets/41'))[0].text)).to.deep.equal({ queue: 'bugs', next: 42 });
        const { resourceTemplates } = await client.listResourceTemplates();
        expect(resourceTemplates.map(({ description }) => description)).to.deep.equal(['One ticket.']);
      });

      it("answers a bad resource or prompt with the protocol's error", async () => {
        for (const uri of [
          'desk://nothing',
          'desk://bugs/tickets/abc',
          'desk://sales/tickets/1',
          'desk://bugs/tickets/404',
        ]) {
          expect((await rejection(read(uri))).code, uri).to.equal(-32602);
        }
        for (const params of [
          { name: 'nothing' },
          { name: 'reply' },
          { name: 'reply', arguments: { topic: 'a', tone: 'rude' } },
        ]) {
          expect((await rejection(client.getPrompt(params))).code).to.equal(-32602);
        }
      });

      it("masks a resource's own failure", async () => {
        const { code, message } = await rejection(read('desk://bugs/tickets/500'));
        expect(code).to.equal(-32603);
        expect(message)
          .to.match(/reference/)
          .and.not.to.match(/swordfish/);
      });

      it('shows a scoped resource only to whoever started the process', async () => {
        const uris = (await client.listResources()).resources.map(({ uri }) => uri);
        const salaries = await read('desk://salaries').then(
          ([{ text }]) => text,
          ({ code }) => code,
        );
        expect([uris.includes('desk://salaries'), salaries]).to.deep.equal(
          transport === 'stdio' ? [true, 'secret'] : [false, -32602],
        );
      });

      it('renders a prompt, converting its arguments', async () => {
        const { messages } = await client.getPrompt({ name: 'reply', arguments: { topic: 'bugs', words: '9' } });
        expect(messages).to.deep.equal([{ role: 'user', content: { type: 'text', text: 'warm,bugs,10' } }]);
      });

      it('completes from a method and from a union, a hundred at most', async () => {
        const complete = async (ref, name, value) =>
          (await client.complete({ ref, argument: { name, value } })).completion;
        const topics = await complete({ type: 'ref/prompt', name: 'reply' }, 'topic', 'topic');
        expect([topics.values.length, topics.total, topics.hasMore]).to.deep.equal([100, 150, true]);
        const queues = await complete({ type: 'ref/resource', uri: 'desk://{queue}/tickets/{id}' }, 'queue', 'bu');
        expect(queues.values).to.deep.equal(['bugs']);
      });

      it('tells a subscriber of changes to what it subscribed to, and may read', async () => {
        const heard = new Set();
        client.setNotificationHandler('notifications/resources/updated', ({ params }) => heard.add(params.uri));
        const uris = ['desk://salaries', 'desk://rules'];
        if (era === MODERN) await client.listen({ resourceSubscriptions: uris });
        else await Promise.allSettled(uris.map((uri) => client.subscribeResource({ uri })));
        await until(async () => {
          for (const uri of ['desk://logo', ...uris]) await call('desk_touch', { uri });
          return heard.has('desk://rules');
        }, 'an update');
        expect([...heard]).to.have.members(transport === 'stdio' ? uris : ['desk://rules']);
      });

      it('reports progress, and logs at the level that the client asked for', async () => {
        const [progress, logged] = [[], []];
        client.setNotificationHandler('notifications/message', ({ params }) => logged.push(params.data));
        if (era === LEGACY) await client.setLoggingLevel('warning');
        const _meta = era === MODERN ? { 'io.modelcontextprotocol/logLevel': 'warning' } : {};
        await client.callTool(
          { name: 'desk_count', arguments: { to: 3 }, _meta },
          { onprogress: (step) => progress.push(step.progress) },
        );
        expect([progress, logged]).to.deep.equal([[1, 2, 3], [3]]);
      });

      it('aborts the signal when the client cancels', async () => {
        const cancel = new AbortController();
        const calling = rejection(call('desk_wait', {}, { signal: cancel.signal }));
        await until(async () => (await history()) === 'waiting', 'the call to start');
        cancel.abort();
        await calling;
        await until(async () => (await history()) === 'aborted', 'the signal');
      });

      it('ends a round at a question, running neither catch nor finally', async () => {
        expect(text(await call('desk_greet'))).to.equal('Hello Ann');
        expect(await history()).to.match(/^round ended,finally/);
      });

      it('hands the method a refusal, but never an answer that breaks the schema', async () => {
        ann.reply = { action: 'decline' };
        expect(text(await call('desk_greet'))).to.equal('decline');
        await history();
        ann.reply = { action: 'accept', content: { name: 'A' } };
        expect(await rejection(call('desk_greet'))).to.include({ code: -32602 });
        expect(await history()).not.to.include('finally');
      });

      it('sends the questions of one tick together, and keeps their answers', async () => {
        expect(text(await call('desk_survey'))).to.equal('file:///home,small,Ann');
        expect(await history()).to.equal('round,round,round');
      });

      it('lets a resource ask', async () => expect((await read('desk://me'))[0].text).to.equal('Ann'));

      it('runs a confirmed tool once on a yes, and never on anything else', async () => {
        expect((await call('desk_close', { id: 1 })).isError).not.to.equal(true);
        for (ann.reply of [
          { action: 'decline' },
          { action: 'cancel' },
          { action: 'accept', content: { confirm: false } },
        ]) {
          expect((await call('desk_close', { id: 2 })).isError).to.equal(true);
        }
        expect([ann.asked[0], await history()]).to.deep.equal(['Close ticket 1 as solved?', 'closed 1']);
      });

      it('does not ask for a confirmation of arguments that are refused', async () => {
        expect((await call('desk_close', { id: 'one' })).isError).to.equal(true);
        expect(ann.asked).to.deep.equal([]);
      });

      it('confirms once for a method that goes on to ask', async () => {
        await call('desk_hand_over');
        expect([ann.asked, await history()]).to.deep.equal([['Hand over?', 'To whom?'], 'to Ann']);
      });
    });
  }
});
