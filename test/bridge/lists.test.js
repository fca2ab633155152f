import { expect } from 'chai';
import { LEGACY } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { said, scripted } from './scripted-server.js';
import { open, tool } from './servers.js';

const bridged = async (script, lifecycle) => open({ peer: await scripted(script) }, lifecycle);
const page = (names, nextCursor) => ({ tools: [...names].map((name) => tool(name)), nextCursor });

describe("a server's list of tools", () => {
  for (const [what, pages] of Object.entries({
    'an empty cursor': [page('a', ''), page('bc')],
    'an empty page': [page('a', '1'), page('', '2'), page('bc')],
    'a page that repeats tools under a new cursor': [page('a', '1'), page('a', '2'), page('bc', null)],
    'a cursor that repeats while it brings more': [page('a', 'x'), page('b', 'x'), page('c', 'x'), page('c', 'x')],
  })) {
    it(`is read whole past ${what}`, async () => {
      const sent = [];
      const { toolNames } = await bridged({ list: ({ cursor }) => pages[sent.push(cursor) - 1] });
      expect(toolNames('peer')).to.eql(['a', 'b', 'c']);
      expect(sent).to.eql([undefined, ...pages.slice(0, -1).map(({ nextCursor }) => nextCursor)]);
    });
  }

  it('is read again at the first heartbeat after its shortest ttlMs, and not before', async () => {
    const reads = { brief: 0, lasting: 0 };
    const brief = await scripted({
      list: ({ cursor }) => (cursor ? { ...page(reads.brief++ ? 'c' : 'b'), ttlMs: 1 } : page('a', '1')),
    });
    const lasting = await scripted({ list: () => page(reads.lasting++ ? 'b' : 'a') });
    const { toolNames, metadata } = await open({ brief, lasting }, { heartbeatMs: 20 });
    await until(() => toolNames('brief').includes('c') && metadata('lasting').consecutiveSuccesses > 3, 'heartbeats');
    expect([toolNames('brief'), toolNames('lasting'), reads.lasting]).to.eql([['a', 'c'], ['a'], 1]);
  });

  it('is read again after a header mismatch, and the call is repeated once', async () => {
    let header;
    let calls = 0;
    const { run } = await bridged({
      list: () => ({ tools: [tool('ship', { zone: { type: 'string', 'x-mcp-header': header } })] }),
      call(_params, { headers }) {
        calls++;
        return headers['mcp-param-zone'] ? said(headers['mcp-param-zone']) : { error: { code: -32020, message: 'No' } };
      },
    });
    expect([(await run('peer', 'ship', { zone: 'north' })).success, calls]).to.eql([false, 2]);
    header = 'Zone';
    expect((await run('peer', 'ship', { zone: 'north' })).text).to.equal('"north"');
    expect((await run('peer', 'ship', { zone: 'é\n' })).text).to.equal('"=?base64?w6kK?="');
  });

  it('has a tool with an invalid x-mcp-header set aside, with the reason', async () => {
    const odd = tool('odd', { zone: { type: 'string', 'x-mcp-header': 'two words' } });
    const { bridge, toolNames } = await bridged({ list: () => ({ tools: [odd, tool('fine')] }) });
    expect(toolNames('peer')).to.eql(['fine']);
    expect(bridge.service('peer').setAside).to.eql([
      { name: 'odd', reason: 'The x-mcp-header of "zone" is not the name of a header.' },
    ]);
  });
});

describe('an answer over HTTP', () => {
  const list = () => ({ tools: [tool('go')] });
  const TYPES = { JSON: 'application/json', events: 'text/event-stream' };

  for (const [form, type] of Object.entries(TYPES)) {
    it(`may be a batch under 2025-03-26, as ${form}`, async () => {
      function call({ _meta: { progressToken } }, { id, response }) {
        const progress = { jsonrpc: '2.0', method: 'notifications/progress', params: { progressToken, progress: 1 } };
        const batch = JSON.stringify([progress, { jsonrpc: '2.0', id, result: said('done') }]);
        response.writeHead(200, { 'content-type': type }).end(form === 'JSON' ? batch : `data: ${batch}\n\n`);
      }
      const { ask } = await bridged({ era: '2025-03-26', list, call });
      expect(await ask('peer', 'go')).to.equal('done');
    });

    it(`has the digits of a large whole number in its text, as ${form}`, async () => {
      function call({ arguments: { text } }, { id, response }) {
        const result = `{"content":${JSON.stringify(text ? [{ type: 'text', text }] : [])},"structuredContent":{"id":9007199254740993}}`;
        const answer = `{"jsonrpc":"2.0","id":${id},"result":${result}}`;
        response.writeHead(200, { 'content-type': type }).end(form === 'JSON' ? answer : `data: ${answer}\n\n`);
      }
      const { run } = await bridged({ era: LEGACY, list, call });
      for (const [text, expected] of [
        [undefined, '{"id":"9007199254740993"}'],
        ['Made.', 'Made.\n{"id":"9007199254740993"}'],
        ['Made 9007199254740993.', 'Made 9007199254740993.'],
      ]) {
        expect((await run('peer', 'go', { text })).text).to.equal(expected);
      }
    });

    it(`is cut off after 64 MiB of ${form}`, async () => {
      let mebibytes = 0;
      async function call(_params, { response }) {
        const chunk = Buffer.alloc(2 ** 20, 'x');
        response.writeHead(200, { 'content-type': type }).write(form === 'JSON' ? '{"result":"' : 'data: ');
        for (; mebibytes < 160 && !response.destroyed; mebibytes++)
          await new Promise((done) => response.write(chunk, done));
        response.end();
      }
      const { run } = await bridged({ list, call });
      expect((await run('peer', 'go')).text).to.match(/outcome is unknown.*over 64 MiB/);
      expect(mebibytes).to.be.within(64, 100);
    });
  }

  for (const era of [undefined, LEGACY]) {
    it(`is closed when its call times out, under ${era ?? 'the current revision'}`, async () => {
      let waiting;
      function call(_params, { response }) {
        (waiting = response).writeHead(200, { 'content-type': TYPES.events }).flushHeaders();
      }
      const { run } = await bridged({ era, list, call });
      expect((await run('peer', 'go', {}, { timeoutMs: 500 })).text).to.match(/timed out after 500 ms/);
      await until(() => waiting?.destroyed, 'the response to close');
    });
  }
});

describe("a call's arguments", () => {
  const properties = {
    size: { type: 'number' },
    all: { type: 'boolean' },
    id: { type: 'string' },
    tags: { type: 'array', items: { type: 'integer' } },
  };
  let call;
  before(async () => {
    const { bridge } = await bridged({ list: () => ({ tools: [tool('page', properties)] }) });
    call = async (args) => (await bridge.executeByName('mcp__peer__page', args)).text;
  });

  it("are repaired as a served class's are", async () => {
    expect(await call({ size: '5', all: 'true', tags: '[1,2]' })).to.equal('{"size":5,"all":true,"tags":[1,2]}');
    expect(await call({ size: 'five', tags: [1, 'x'] })).to.match(/size: Must be of type.*\n- tags\[1\]: Must be/);
  });

  it('are refused if a whole number would lose digits', async () => {
    for (const args of [
      '{"size":9007199254740993}',
      '{"tags":[-9007199254740993]}',
      '{"size":1000000000000000000001}',
      String.raw`{"id":"\\\"","size":-1000000000000000000001}`,
      '{"size":"9007199254740993"}',
      '{"tags":"[9007199254740993]"}',
      '{"id":9007199254740993}',
    ]) {
      expect(await call(args), args).to.match(/not called/);
    }
  });

  it('keep a number that is exact, and digits in a text', async () => {
    for (const args of ['{"size":9007199254740991}', '{"size":6.02e+23}', '{"id":"a,1000000000000000000001,b"}']) {
      expect(await call(args)).to.equal(args);
    }
  });
});

describe("a provider's limits for one request", () => {
  const some = (count, schema) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}`, schema]));
  const required = (name, properties) => tool(name, properties, { required: Object.keys(properties) });
  const functionsOf = async (tools, format, strict = true) =>
    (await bridged({ list: () => ({ tools }) })).bridge.functions(format, { strict });
  const strictness = async (tools) => (await functionsOf(tools, 'anthropic')).map(({ strict = false }) => strict);

  it("leave a tool without strict past Anthropic's 24 optional arguments, 16 unions or 20 tools", async () => {
    const optionals = [20, 5, 4].map((count, n) => tool(`t${n}`, some(count, { type: 'string' })));
    expect(await strictness(optionals)).to.eql([true, false, true]);
    const unions = [15, 2, 1].map((count, n) => required(`t${n}`, some(count, { type: ['string', 'null'] })));
    expect(await strictness(unions)).to.eql([true, false, true]);
    const many = Array.from({ length: 21 }, (_, n) => tool(`t${n}`));
    expect(await strictness(many)).to.eql([...Array(20).fill(true), false]);
  });

  it('hold no half of a surrogate pair, in a description at any depth', async () => {
    const cut = { ...tool('go', { a: { type: 'string', description: 'a\ud83d' } }), description: 'go\ud83d' };
    const [{ description, input_schema: schema }] = await functionsOf([cut], 'anthropic');
    expect([description, schema.properties.a.description]).to.eql(['go\ufffd', 'a\ufffd']);
  });

  it('move what a provider refuses into the description', async () => {
    const properties = {
      name: { type: 'string', pattern: '^\\p{L}+$' },
      code: { type: 'string', pattern: '^(?!x)' },
      level: { enum: [1, 2] },
    };
    const tools = [required('go', properties)];
    const patternsOf = async (strict) =>
      Object.values((await functionsOf(tools, 'openai', strict))[0].function.parameters.properties).flatMap(
        ({ pattern }) => pattern ?? [],
      );
    expect([await patternsOf(true), await patternsOf(false)]).to.eql([[], ['^(?!x)']]);
    const [{ functionDeclarations }] = await functionsOf(tools, 'gemini');
    const { level } = functionDeclarations[0].parametersJsonSchema.properties;
    expect(level).to.eql({ type: 'number', description: '(enum: [1,2])' });
  });
});
