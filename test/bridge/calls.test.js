import * as api from '@class2mcp/bridge';
import { expect } from 'chai';
import { until } from '../support/lifetime.js';
import { journal, open, rejection, tool, unruly } from './servers.js';

describe('a call through the bridge', () => {
  let live;
  let notes;
  before(async () => {
    notes = journal();
    const tools = [tool('book', { at: { type: 'string', format: 'date-time' }, seats: { type: 'integer' } })];
    const { log } = notes;
    const one = { ...unruly({ log }), env: { TOKEN: 'tr0ub4dor&3' } };
    live = await open({ one, typed: unruly({ log, tools }), gone: { command: 'no-such-command' } });
  });

  it('is refused before it leaves if its arguments are wrong, with each bad path', async () => {
    const { success, text } = await live.bridge.executeByName('mcp__typed__book', { at: 'soon', seats: 1.5 });
    expect([success, notes.lines('call book')]).to.eql([false, []]);
    expect(text).to.match(/- at: .*date-time.*\n- seats: .*integer/);
  });

  it('takes empty text for no arguments, a Date as its JSON, and undefined as absent', async () => {
    for (const none of ['', ' ', undefined, null, 'null']) {
      expect((await live.bridge.executeByName('mcp__typed__book', none)).text).to.equal('{}');
    }
    const at = new Date(0);
    expect(await live.ask('typed', 'book', { at, seats: undefined })).to.eql({ at: at.toISOString() });
  });

  it('never throws by name, whatever it is given', async () => {
    const loop = {};
    loop.self = loop;
    const trap = {
      get a() {
        throw new Error('no');
      },
    };
    const deep = `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    for (const args of ['{', '[]', '"x"', 3, loop, trap, deep, { a: 1n }, { a: Number.NaN }, { a: new Map() }]) {
      const { success, text } = await live.bridge.executeByName('mcp__one__echo', args);
      expect([success, /arguments/.test(text)]).to.eql([false, true]);
    }
    for (const name of [undefined, '__proto__', 'mcp__one__', 'echo']) {
      expect((await live.bridge.executeByName(name, {})).text).to.match(/no function/);
    }
  });

  it('returns the result as it was sent', async () => {
    const content = [{ type: 'text', text: 'tr0ub4dor&3', own: 1 }, { type: 'hologram' }];
    const result = { content, tools: [1], _meta: { a: 1 } };
    const response = await live.run('one', 'result', { result });
    expect([response.result, response.text]).to.eql([result, 'tr0ub4dor&3\n[hologram]']);
    expect((await live.run('one', 'result', { result: { structuredContent: { a: 1 } } })).text).to.equal('{"a":1}');
  });

  it('fails on an isError result, and throws unless told not to', async () => {
    const args = { result: { isError: true, content: [{ type: 'text', text: 'No such city.' }] } };
    const error = await rejection(live.bridge.execute({ serviceName: 'one', toolName: 'result', args }));
    expect([error.code, error.message]).to.eql(['tool-error', 'No such city.']);
    expect(await live.run('one', 'result', args)).to.eql(error.response);
    expect(error.response).to.deep.include({ success: false, result: args.result, text: 'No such city.' });
  });

  it("passes on a server's protocol error without its secrets, and never repeats that call", async () => {
    const { text } = await live.run('one', 'refuse', { message: 'bad token tr0ub4dor&3' }, { retry: true });
    expect([text.endsWith('bad token ***'), notes.lines('call refuse').length]).to.eql([true, 1]);
  });

  it('lives past its timeout while it reports progress', async () => {
    expect((await live.run('one', 'work', { steps: 30, ms: 50 }, { timeoutMs: 1000 })).success).to.equal(true);
  });

  it('tells the server when it times out or is cancelled', async () => {
    expect((await live.run('one', 'hang', {}, { timeoutMs: 50 })).text).to.match(/timed out.*unknown/);
    expect((await live.run('one', 'hang', {}, { signal: AbortSignal.timeout(50) })).text).to.match(
      /cancelled.*unknown/,
    );
    expect((await live.run('one', 'hang', {}, { signal: AbortSignal.abort() })).text).to.match(/did not run/);
    await until(() => notes.lines('cancelled').length === 2, 'two cancellations');
    expect(notes.lines('call hang')).to.have.length(2);
  });

  it('names the fault in a request', async () => {
    const error = await rejection(live.bridge.execute({ serviceName: 'one', toolName: 'echo', arguments: {} }));
    expect([error.code, /arguments/.test(error.message)]).to.eql(['invalid-request', true]);
    expect((await live.run('one', 'echo', {}, { timeoutMs: -1 })).text).to.match(/timeoutMs/);
  });

  it('has responses that go to JSON and back through their models', async () => {
    const { bridge } = live;
    const samples = [
      ['ServicesResponse', bridge.services()],
      ...['one', 'gone', 'unknown'].flatMap((id) => [
        ['ServiceInfoResponse', bridge.service(id)],
        ['HealthResponse', bridge.health(id)],
        ['ToolsResponse', bridge.tools(id)],
      ]),
      ['ServiceInfo', bridge.service('one').service],
      ['ServiceStateMetadata', live.metadata('gone')],
      ['ToolInfo', bridge.tools().tools[0]],
      ['ConfigResponse', bridge.config()],
      ['RegistrationResponse', await bridge.connect('late', { command: 'no-such-command' })],
      ['ExecutionResponse', await live.run('one', 'echo')],
      ['ExecutionResponse', await live.run('one', 'unknown')],
      ['TransportType', 'stdio_python'],
      ['ServiceConnectionState', 'unreachable'],
      ['ToolExecutionRequest', { serviceName: 'a', toolName: 'b', args: {}, raiseOnError: true }],
      ['DataResponse', { success: true, message: '', data: [1] }],
    ];
    const models = { ...api };
    for (const [name, value] of samples) {
      expect(models[name].parse(JSON.parse(JSON.stringify(value))), name).to.eql(value);
      expect(() => models[name].parse({ success: 'yes', consecutiveFailures: -1 }), name).to.throw(/not a valid/);
    }
    const list = { success: true, message: '', items: bridge.services().services, total: 4 };
    const Services = api.ListResponse.of(api.ServiceInfo);
    expect(Services.parse(JSON.parse(JSON.stringify(list)))).to.eql(list);
    const [issue] = Services.check({ ...list, items: [{ ...list.items[0], lastStateChange: 'yesterday' }] });
    expect(issue.path).to.eql(['items', 0, 'lastStateChange']);
  });
});
