import { expect } from 'chai';
import { connectHttp, ERAS, MODERN, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { command, project } from '../support/project.js';
import { said, scripted } from './scripted-server.js';
import { journal, node, open, rejection, tool, unruly, unrulyHttp } from './servers.js';

const requestedSchema = {
  type: 'object',
  properties: { word: { type: 'string' }, size: { type: 'number', default: 3 } },
};
const ICONS = [{ src: 'data:image/png;base64,AA==' }];
const TRACE = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';

/** A 2026 server whose `ask` answers as the unruly 2025 server's does. */
const modernServer = () =>
  scripted({
    list: () => ({ tools: [tool('ask'), { ...tool('meta'), icons: ICONS, _meta: { 'shop/shelf': 4 } }] }),
    call({ name, arguments: { message }, inputResponses, requestState, _meta }) {
      if (name === 'meta') return { ...said(_meta), _meta: { 'shop/cost': 2 } };
      if (requestState === `of ${message}`) return said(inputResponses.first);
      const first = { method: 'elicitation/create', params: { message, requestedSchema } };
      return { resultType: 'input_required', inputRequests: { first }, requestState: `of ${message}` };
    },
  });

/** A served class with a tool that wants confirmation. */
function bins() {
  const { dir } = project({
    'src/bins.ts': `import { McpTool } from '@class2mcp/core';
export class Bins { @McpTool({ confirm: 'Empty the bins?' }) empty(): string { return 'emptied'; } }`,
  });
  return { ...node(command, 'serve', 'src'), cwd: dir };
}

const accept = (content) => ({ action: 'accept', content });

describe("a server's question to a bridge", () => {
  let servers;
  before(async () => {
    servers = { modern: await modernServer(), stdio: unruly(), http: { url: (await unrulyHttp()).url } };
  });

  it('goes to onElicit, and the answer gets its defaults', async () => {
    const onElicit = ({ message }, { serviceName }) => accept({ word: `${serviceName} ${message}` });
    const { ask } = await open(servers, {}, { onElicit });
    for (const id of Object.keys(servers)) {
      expect(await ask(id, 'ask', { message: 'Why?' })).to.eql(accept({ word: `${id} Why?`, size: 3 }));
    }
  });

  it("does not use up the call's time", async () => {
    const onElicit = () => new Promise((answer) => setTimeout(answer, 1500, { action: 'decline' }));
    const { run } = await open(servers, {}, { onElicit });
    const calls = Object.keys(servers).map((id) => run(id, 'ask', { message: '?' }, { timeoutMs: 1000 }));
    for (const response of await Promise.all(calls)) expect(response.text).to.equal('{"action":"decline"}');
  });

  it('is an error that names onElicit where there is none', async () => {
    const { bridge, ask } = await open(servers);
    const error = await rejection(bridge.execute({ serviceName: 'modern', toolName: 'ask', args: { message: '?' } }));
    expect([error.code, error.message]).to.satisfy(
      ([code, why]) => code === 'question-unanswered' && /onElicit/.test(why),
    );
    expect((await ask('stdio', 'ask', { message: '?' })).message).to.contain('onElicit');
  });

  it("keeps onElicit's own error from the model", async () => {
    const onElicit = () => Promise.reject(new Error('the password is swordfish'));
    const { run } = await open({ modern: servers.modern }, {}, { onElicit });
    const { text } = await run('modern', 'ask', { message: '?' });
    expect(text).to.contain('`onElicit` failed').and.not.to.contain('swordfish');
  });
});

describe('the gateway, between clients and servers of either era', () => {
  let home;
  let notes;
  let url;
  /** A client that answers each question with its own name and the question. */
  const answering = (name, era, heard = []) => ({
    era,
    capabilities: { elicitation: { form: {} }, sampling: {} },
    handlers: {
      'elicitation/create'({ params: { message } }) {
        heard.push(message);
        if (message.includes('bins')) return name === 'no' ? { action: 'decline' } : accept({ confirm: true });
        return accept({ word: `${name} ${message}` });
      },
      'sampling/createMessage': () => ({ role: 'assistant', model: name, content: { type: 'text', text: 'Hi' } }),
    },
  });
  const ask = async ({ call }, id, message, more) => {
    const said = text(await call(`mcp__${id}__ask`, { message, ...more }));
    return said.startsWith('{') ? JSON.parse(said) : said;
  };
  /** Runs `work` while the session has a call in flight to the 2025 stdio server. */
  async function whileBusy({ call }, work) {
    const [cancel, before] = [new AbortController(), notes.lines('call hang').length];
    const hanging = call('mcp__stdio__hang', {}, { signal: cancel.signal }).catch(() => {});
    await until(() => notes.lines('call hang').length > before, 'the call');
    await work();
    cancel.abort();
    await hanging;
  }

  before(async () => {
    notes = journal();
    const mcpServers = {
      modern: await modernServer(),
      stdio: unruly({ log: notes.log }),
      http: { url: (await unrulyHttp()).url },
    };
    home = project({ 'mcp.json': { mcpServers }, 'all.json': { mcpServers: { ...mcpServers, bins: bins() } } });
    home.write({ 'class2mcp.config.json': { legacySessions: true } });
    ({ url } = await home.listen(command, 'bridge', 'all.json', '--port', '0'));
    await until(async () => (await connectHttp(url)).tools.mcp__bins__bins_empty, 'the served class');
  });

  for (const era of ERAS) {
    it(`passes questions to a ${era} client over stdio, also during another call of its own`, async () => {
      const session = await home.stdio([command, 'bridge', 'mcp.json'], answering('ann', era));
      for (const id of ['modern', 'stdio', 'http'])
        expect((await ask(session, id, id)).content.word).to.equal(`ann ${id}`);
      expect(await ask(session, 'stdio', '?', { method: 'sampling/createMessage' })).to.include({ model: 'ann' });
      await whileBusy(session, async () => {
        const answers = await Promise.all([...'abc'].map((message) => ask(session, 'stdio', message)));
        expect(answers.map(({ content }) => content?.word)).to.eql(['ann a', 'ann b', 'ann c']);
      });
    });

    it(`gives each of two ${era} clients over HTTP its own questions`, async () => {
      const sessions = await Promise.all(['ann', 'bob'].map((name) => connectHttp(url, answering(name, era))));
      for (const id of ['modern', 'http']) {
        const answers = await Promise.all(sessions.map((session, n) => ask(session, id, `${n}`)));
        expect(
          answers.map(({ content }) => content?.word),
          JSON.stringify(answers),
        ).to.eql(['ann 0', 'bob 1']);
      }
      expect((await ask(sessions[0], 'stdio', 'alone')).content.word).to.equal('ann alone');
    });

    it(`runs a confirm tool only if a ${era} client approves`, async () => {
      const empty = async (name) => (await connectHttp(url, answering(name, era))).call('mcp__bins__bins_empty');
      expect([text(await empty('yes')), (await empty('no')).isError]).to.eql(['emptied', true]);
    });

    it(`passes _meta, icons and the trace between a ${era} client and a server`, async () => {
      const { client, tools } = await connectHttp(url, { era, headers: { traceparent: TRACE } });
      expect(tools.mcp__modern__meta).to.deep.include({ icons: ICONS, _meta: { 'shop/shelf': 4 } });
      const result = await client.callTool({ name: 'mcp__modern__meta', arguments: {}, _meta: { 'shop/user': 'ann' } });
      expect(JSON.parse(text(result))).to.include({ 'shop/user': 'ann', traceparent: TRACE });
      expect(result._meta).to.include({ 'shop/cost': 2 });
    });
  }

  it('declines for a client that cannot be asked', async () => {
    const session = await connectHttp(url);
    expect(await ask(session, 'http', '?')).to.eql({ action: 'decline' });
    expect((await session.call('mcp__bins__bins_empty').catch(() => ({ isError: true }))).isError).to.equal(true);
  });

  it('declines where either of two callers may have raised the question, even after one has left', async () => {
    const heard = [];
    const [ann, bob] = await Promise.all(
      ['ann', 'bob'].map((name) => connectHttp(url, answering(name, MODERN, heard))),
    );
    await whileBusy(bob, async () => expect(await ask(ann, 'stdio', '?')).to.eql({ action: 'decline' }));
    expect([await ask(ann, 'stdio', '?'), heard]).to.eql([{ action: 'decline' }, []]);
  });
});
