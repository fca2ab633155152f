import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { isSpecType, McpServer, RELATED_TASK_META_KEY } from '@modelcontextprotocol/server';
import { ProxyTracerProvider, trace } from '@opentelemetry/api';
import { expect } from 'chai';
import fc from 'fast-check';
import { onCleanup, until } from '../../../../test/support/lifetime.js';
import { projectAt } from '../../../../test/support/project.js';
import { isSurelyValid } from '../../dist/serve/fast-path/plain-request.js';
import { callOf, LEGACY, messageOf, messagesIn, MODERN, openCounter, requestOf } from '../support/counter.js';
import { captureStderr } from '../support/stderr.js';

const BATCHING = '2025-03-26';
const call = (name, args, _meta) => ['tools/call', { name, arguments: args, _meta }];
const REQUESTS = [
  call('ping'),
  call('sum', { a: 1, b: 2 }),
  call('ping', null),
  call('ping', []),
  call('page', { size: 300_000 }),
  call('page', { size: -1 }),
  call('half'),
  ...[{ text: 1 }, { text: 'a', annotations: 1 }, { text: 'a', unknown: 1 }, { type: 'none' }].map((block) =>
    call('echo', { result: { content: [{ type: 'text', ...block }] } }),
  ),
  ...[{ isError: 'yes' }, { structuredContent: [1] }, { _meta: { mine: 1 } }, { content: [] }].map((more) =>
    call('echo', { result: { content: [{ type: 'text', text: 'a' }], ...more } }),
  ),
  call('sum', JSON.parse('{ "__proto__": { "a": 1 }, "b": 2 }')),
  ['tools/call', { name: 'ping', task: 1 }],
  call('decline'),
  call('absent'),
  call('report'),
  call('report', {}, { progressToken: 'p' }),
  ['tools/call', { name: 'ping', requestState: 'forged' }],
  ['tools/list', {}],
  ['tools/list', { cursor: 'made up' }],
];

/** Without the references to the log, which are random. */
const comparable = (answers) => JSON.parse(JSON.stringify(answers).replaceAll(/log is \w+/g, 'log is …'));

async function overHttp(send, options) {
  const answers = [];
  for (const era of [MODERN, LEGACY]) {
    for (const [method, params] of REQUESTS) {
      const response = await send(requestOf(method, params, { era, id: 'mine', ...options }));
      answers.push({ status: response.status, messages: await messagesIn(response) });
    }
  }
  return comparable(answers);
}

/** Asks one request after another on a lasting connection, and gives all that came back. */
async function overConnection(send, heard) {
  for (const [id, [method, params]] of REQUESTS.entries()) {
    // Only our own transports take null for no arguments.
    if (params.arguments === null) continue;
    await send(messageOf(method, params, { id }));
    await until(() => heard.some((message) => message.id === id), `the answer to ${id}`);
  }
  return comparable(heard);
}

async function startProcess(...args) {
  const server = await projectAt(fileURLToPath(new URL('../support', import.meta.url))).listen(
    'counter-process.js',
    ...args,
  );
  const heard = [];
  createInterface({ input: server.child.stdout }).on('line', (line) => heard.push(JSON.parse(line)));
  return { server, heard, send: (message) => server.child.stdin.write(`${JSON.stringify(message)}\n`) };
}

describe("the short cuts past the SDK's own way", () => {
  let app, bySdk;
  before(() =>
    captureStderr(async () => {
      ({ app } = openCounter());
      onCleanup(app.close);
      const [connection, heard] = [app.connect(), []];
      // oxlint-disable-next-line unicorn/prefer-add-event-listener
      connection.onmessage = (message) => heard.push(message);
      await connection.start();
      // The SDK writes half of a surrogate pair as it is.
      const mended = JSON.stringify(await overConnection((message) => connection.send(message), heard));
      // A traced request is always the SDK's to answer.
      trace.setGlobalTracerProvider(new ProxyTracerProvider());
      try {
        bySdk = { connection: JSON.parse(mended.replaceAll('\\ud83d', '\\ufffd')), http: await overHttp(app.fetch) };
        bySdk.type = (await app.fetch(callOf('ping', {}, { era: LEGACY }))).headers.get('content-type');
      } finally {
        trace.disable();
      }
    }),
  );

  it('answer a web request as the SDK does, though as JSON where it would open a stream', () =>
    captureStderr(async () => {
      expect(await overHttp(app.fetch)).to.deep.equal(bySdk.http);
      const { headers } = await app.fetch(callOf('ping', {}, { era: LEGACY }));
      expect([headers.get('content-type'), bySdk.type]).to.deep.equal(['application/json', 'text/event-stream']);
    }));

  it("take no message unchecked that the SDK's schema refuses", () => {
    const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 5 }, fc.jsonValue({ maxDepth: 1 }));
    const some = (keys) => fc.record(keys, { requiredKeys: [] });
    const odd = fc.jsonValue({ maxDepth: 1 });
    const _meta = mostly(some({ progressToken: odd, [RELATED_TASK_META_KEY]: odd, other: odd }));
    const messages = fc.record(
      {
        jsonrpc: mostly(fc.constant('2.0')),
        id: mostly(fc.nat()),
        method: mostly(fc.string()),
        params: mostly(some({ _meta, name: odd })),
      },
      { requiredKeys: ['jsonrpc', 'id', 'method'] },
    );
    const taken = fc.sample(messages, { seed: 20, numRuns: 2000 }).filter(isSurelyValid);
    expect(taken.length).to.be.above(200);
    expect(taken.filter((message) => !isSpecType.JSONRPCMessage(message))).to.deep.equal([]);
  });

  it('run a method once when its result goes on to be checked', async () => {
    for (const runs of ['1', '2']) {
      const [{ result }] = await messagesIn(await app.fetch(callOf('count', {})));
      expect(result.content[1].text).to.equal(runs);
    }
  });

  it('leave a request whose outside is wrong to the SDK', async () => {
    const good = messageOf('tools/call', { name: 'ping' }, { era: LEGACY });
    const faults = [{ jsonrpc: '1.0' }, { id: 1.5 }, { id: null }, { more: 1 }, { params: [] }];
    const metas = [1, { progressToken: {} }].map((_meta) => ({ params: { name: 'ping', _meta } }));
    const lists = metas.map((fault) => ({ ...fault, method: 'tools/list' }));
    for (const fault of [...faults, ...metas, ...lists]) {
      const body = JSON.stringify({ ...good, ...fault });
      expect((await app.fetch(callOf('ping', {}, { era: LEGACY, body }))).status, body).to.equal(400);
    }
  });

  it('send no half of a surrogate pair, and no progress after the result', () => {
    const all = JSON.stringify(bySdk.http);
    expect(all)
      .to.include('\ufffd')
      .and.to.include('"progress":1')
      .and.not.to.match(/\\ud83d|"progress":2/);
  });

  for (const member of [undefined, '_negotiatedProtocolVersion', '_onrequest', 'buildContext', 'use']) {
    it(`answer over HTTP and stdio as the SDK does${member ? `, once its ${member} is renamed` : ''}`, async () => {
      const { server, heard, send } = await startProcess(...(member ? [member] : []));
      expect(server.stderr.includes('renamed')).to.equal(member !== undefined);
      expect(await overHttp(fetch, { url: server.url })).to.deep.equal(bySdk.http);
      expect(await overConnection(send, heard)).to.deep.equal(bySdk.connection);
    });
  }

  const HOST_MEMBERS = [
    ...['Tools', 'Prompts', 'Resources'].map((kind) => `_registered${kind}`),
    ...['Tool', 'Prompt', 'Resource'].map((kind) => `set${kind}RequestHandlers`),
    'setCompletionRequestHandler',
    'toolInputSchemaJson',
    '_requestHandlers',
  ];
  for (const member of HOST_MEMBERS) {
    it(`refuse to attach to a server whose ${member} is renamed`, () => {
      const host = new McpServer({ name: 'host', version: '1' });
      const owner = member in host ? host : host.server;
      expect(owner[member]).not.to.equal(undefined);
      Object.assign(owner, { renamedMember: owner[member], [member]: undefined });
      expect(() => app.attach(host))
        .to.throw(member)
        .with.property('code', 'unsupported-sdk');
    });
  }
});

describe('a 2025 client that accepts only JSON', () => {
  const headers = { accept: 'application/json' };
  const initialize = { protocolVersion: LEGACY, capabilities: {}, clientInfo: { name: 'old', version: '1' } };

  for (const legacySessions of [false, true]) {
    it(`gets each result as JSON, ${legacySessions ? 'in a session' : 'with no session'}`, async () => {
      const { app } = openCounter({ legacySessions });
      onCleanup(app.close);
      const opened = await app.fetch(requestOf('initialize', initialize, { era: LEGACY, headers }));
      expect((await opened.json()).result.protocolVersion).to.equal(LEGACY);
      const session = legacySessions && { 'mcp-session-id': opened.headers.get('mcp-session-id') };
      const response = await app.fetch(callOf('report', {}, { era: LEGACY, headers: { ...headers, ...session } }));
      expect(response.headers.get('content-type')).to.equal('application/json');
      expect((await response.json()).result.content[0].text).to.equal('reported');
    });
  }
});

describe(`a client of ${BATCHING} over stdio`, () => {
  const ping = (id) => messageOf('tools/call', { name: 'ping' }, { id, era: BATCHING });
  const answerTo = (heard, id) =>
    until(() => heard.find((each) => [each].flat().some((one) => one.id === id)), `the answer to ${id}`);
  let server, heard, send;
  before(async () => {
    ({ server, heard, send } = await startProcess());
    const params = { protocolVersion: BATCHING, capabilities: {}, clientInfo: { name: 'old', version: '1' } };
    send({ jsonrpc: '2.0', id: 'hello', method: 'initialize', params });
    send([ping('early')]);
    await answerTo(heard, 'hello');
  });

  it('may send a batch right behind its handshake', async () => {
    expect(await answerTo(heard, 'early')).to.have.nested.property('[0].result');
  });

  it('gets one array for a batch, with nothing for its notifications and an error for what is malformed', async () => {
    send([ping('a'), { jsonrpc: '2.0', method: 'notifications/initialized' }, { id: 'b', method: 'ping' }, ping('c')]);
    const answers = (await answerTo(heard, 'a')).map(({ id, error }) => `${id} ${error?.code ?? 'result'}`);
    expect(answers).to.have.members(['a result', 'b -32600', 'c result']);
  });

  it('is refused a batch of more than 16', async () => {
    send(Array.from({ length: 17 }, (_, n) => ping(`long ${n}`)));
    expect((await answerTo(heard, 'long 16')).error.message).to.include('limit is 16');
  });

  it('gets one answer to each good line, whatever bytes come between', async () => {
    const method = fc.constantFrom('tools/call', 'tools/list', 'ping', 'notifications/cancelled', 'logging/setLevel');
    const nearMiss = fc.record(
      {
        jsonrpc: fc.constant('2.0'),
        id: fc.oneof(fc.integer(), fc.jsonValue()),
        method,
        params: fc.jsonValue(),
        result: fc.jsonValue(),
      },
      { requiredKeys: ['jsonrpc'] },
    );
    const json = fc.oneof(fc.jsonValue(), nearMiss, fc.array(nearMiss)).map((value) => JSON.stringify(value));
    const cut = fc.tuple(json, fc.nat(40)).map(([text, length]) => text.slice(0, length));
    const lines = fc.sample(fc.oneof(fc.uint8Array(), json, cut), { seed: 14, numRuns: 400 });
    for (const [n, line] of lines.entries()) {
      server.child.stdin.write(line);
      server.child.stdin.write('\r\n');
      send(ping(`good ${n}`));
    }
    await answerTo(heard, `good ${lines.length - 1}`);
    const good = heard.filter(({ id }) => typeof id === 'string' && id.startsWith('good '));
    expect(good.map(({ id, result }) => `${id} ${result.content[0].text}`)).to.deep.equal(
      lines.map((_, n) => `good ${n} pong`),
    );
  });
});
