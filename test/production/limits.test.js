import { expect } from 'chai';
import { ERAS, LEGACY, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { buildBank } from './support/bank.js';
import { callTool, failures, message, post } from './support/wire.js';

const MIB = 2 ** 20;
const SMALL_HEAP = '--max-old-space-size=256';
const MAIN = `
import { createMcpApp } from '@class2mcp/core';
import catalog from './dist/catalog.js';
const { stdio, ...options } = JSON.parse(process.argv[2]);
const app = await createMcpApp({ catalog, ...options });
if (stdio) await app.serveStdio();
else console.error((await app.listen({ port: 0 })).url);`;

const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);

describe('a server with a heap of 256 MB', () => {
  let bank;
  const listen = (options) => bank.listen(SMALL_HEAP, 'main.js', JSON.stringify(options));
  before(async () => (bank = await buildBank({ 'main.js': MAIN })));

  describe('over HTTP', () => {
    let server;
    const take = (json, era) =>
      callTool(server.url, 'bank_take', { value: 'HERE' }, { era, edit: (body) => body.replace('"HERE"', json) });
    before(async () => (server = await listen({})));
    afterEach('goes on answering', async () => expect(text((await take('1')).result)).to.equal('taken'));

    it('answers 413 to each of many large messages at once, and takes one just under the limit', async () => {
      const large = JSON.stringify('x'.repeat(12 * MIB));
      for (const { status, error } of await Promise.all(
        Array.from({ length: 24 }, (_, at) => take(large, ERAS[at % 2])),
      )) {
        expect([status, error.message]).to.deep.equal([
          413,
          'The message is too large: the limit is 4194304 bytes. [limits.maxMessageBytes]',
        ]);
      }
      for (const era of ERAS) {
        expect(text((await take(JSON.stringify('x'.repeat(4 * MIB - 1000)), era)).result)).to.equal('taken');
      }
    });

    it('takes arguments 64 levels deep, and refuses 65 or two million', async () => {
      for (const era of ERAS) {
        expect(text((await take(nested(63), era)).result)).to.equal('taken');
        for (const levels of [64, 2_000_000])
          expect((await take(nested(levels), era)).body).to.include('limits.maxDepth');
      }
    });

    it('holds JSON that was sent as text to the same depth', async () => {
      for (const levels of [200, 1_000_000]) {
        expect((await callTool(server.url, 'bank_list', { items: nested(levels) })).result.isError, levels).to.equal(
          true,
        );
      }
    });

    it('outlives messages at once that each parse into a million values', async () => {
      const wide = `[${'{},'.repeat(1_390_000)}{}]`;
      // How many get their turn within the wait depends on the machine. The others are told to try again.
      const patiently = async (era) => {
        const answer = await take(wide, era);
        return answer.status === 503 ? patiently(era) : answer;
      };
      const answers = await Promise.all(Array.from({ length: 8 }, (_, at) => patiently(ERAS[at % 2])));
      for (const { result, body } of answers) expect(result && text(result), body).to.equal('taken');
    });

    it('answers briefly when each of a million values is wrong', async () => {
      const { result } = await callTool(server.url, 'bank_total', { cents: Array(1_300_000).fill({}) });
      expect([result.isError, text(result).length < 10_000]).to.deep.equal([true, true]);
    });

    it('refuses a result that is too large, from a tool or a resource', async () => {
      const { result } = await callTool(server.url, 'bank_fill', { bytes: 100 * MIB });
      expect([result.isError, text(result)]).to.satisfy(
        ([isError, said]) => isError && /ran.*maxResultBytes/.test(said),
      );
      expect((await post(server.url, 'resources/read', { uri: 'bank://archive' })).error.message).to.include(
        'maxResultBytes',
      );
      expect(text((await callTool(server.url, 'bank_fill', { bytes: 3 * MIB })).result)).to.have.length(3 * MIB);
    });

    it('ends a call that hangs, and aborts its signal', async () => {
      const { result } = await callTool(server.url, 'bank_hang');
      expect(result.isError).to.equal(true);
      expect(text(result)).to.match(/100 ms.*limits\.timeoutMs/);
      await until(() => server.stderr.includes('hang aborted'), 'the signal');
    });

    it('logs each failure as one line, without its arguments', async () => {
      const marker = async () => {
        const [reference] = /\b[\da-f]{12}\b/.exec(
          text((await callTool(server.url, 'bank_crash', { pin: 'PIN-1234' })).result),
        );
        await until(() => server.stderr.includes(reference) && server.stderr.endsWith('\n'), 'the line');
        return failures(server.stderr).findIndex((line) => line.reference === reference);
      };
      const from = await marker();
      await callTool(server.url, 'bank_decline', { pin: 'PIN-1234' });
      await callTool(server.url, 'bank_deposit', { cents: 'PIN-1234' });
      await callTool(server.url, 'bank_deposit', { cents: 1 });
      await callTool(server.url, 'bank_hang');
      await callTool(server.url, 'bank_nothing', { pin: 'PIN-1234' });
      await callTool(server.url, 'bank_take', { value: 'PIN-1234' }, { edit: (body) => body.replace('"PIN', 'PIN') });
      const to = await marker();
      const [crash, ...rest] = failures(server.stderr).slice(from, to);
      expect(crash).to.include({
        level: 'error',
        event: 'call-failed',
        name: 'bank_crash',
        caller: 'address:127.0.0.1',
      });
      expect(crash.error.stack).to.match(/jammed[^]*Bank\.crash/);
      expect(rest.map(({ event }) => event)).to.deep.equal([
        'tool-error',
        'invalid-arguments',
        'limit-exceeded',
        'unknown-entry',
        'invalid-message',
      ]);
      expect(server.stderr).not.to.include('PIN-1234');
    });
  });

  describe('with limits of its own', () => {
    let url;
    const from = (address) => ({ headers: { 'x-forwarded-for': address } });
    before(async () => {
      const limits = { rate: { calls: 4, perMs: 600_000 }, timeoutMs: 300, maxMessageBytes: 12 * MIB };
      ({ url } = await listen({ trustProxy: 1, search: true, limits }));
    });

    it('counts calls, reads and prompts together, for each caller, and does not count lists', async () => {
      const requests = [
        ['tools/call', { name: 'call_tool', arguments: { name: 'bank_take', arguments: { value: 1 } } }],
        ['resources/read', { uri: 'bank://rates' }],
        ['prompts/get', { name: 'bank_greet', arguments: { who: 'ann' } }],
        ['tools/call', { name: 'search_tools', arguments: { query: 'take' } }],
      ];
      for (const limited of [false, true]) {
        expect((await post(url, 'tools/list', {}, from('192.0.2.1'))).result.tools).not.to.be.empty;
        for (const request of requests) {
          const { body } = await post(url, ...request, from('192.0.2.1'));
          expect(body.includes('limits.rate'), body).to.equal(limited);
        }
      }
      expect((await post(url, ...requests[1], from('192.0.2.2'))).body).to.include('low');
    });

    it('counts each call of a batch', async () => {
      const calls = [1, 2, 3, 4, 5, 6].map((id) =>
        message('tools/call', { name: 'bank_take', arguments: { value: 1 } }, { id, era: LEGACY }),
      );
      const headers = { ...from('192.0.2.3').headers, 'mcp-protocol-version': '2025-03-26' };
      const { body } = await post(url, 'tools/call', {}, { era: LEGACY, headers, edit: () => JSON.stringify(calls) });
      expect([body.match(/taken/g)?.length, body.match(/limits\.rate/g)?.length], body).to.deep.equal([4, 2]);
    });

    it("takes a message above the SDK's own limit, and times out by the default for all tools", async () => {
      for (const era of ERAS) {
        const { result } = await callTool(
          url,
          'bank_take',
          { value: 'x'.repeat(11 * MIB) },
          { era, ...from('192.0.2.4') },
        );
        expect(text(result)).to.equal('taken');
      }
      expect((await callTool(url, 'bank_slow', { ms: 5000 }, from('192.0.2.4'))).body).to.include('300 ms');
    });
  });

  it('goes on answering failures when nothing reads its log any more', async () => {
    const server = await listen({});
    server.child.stderr.destroy();
    for (let count = 0; count < 5; count++) {
      expect((await callTool(server.url, 'bank_crash', { pin: '1' })).result.isError).to.equal(true);
    }
  });

  it('over stdio names each limit, and answers the lines that follow', async () => {
    const server = bank.start(
      SMALL_HEAP,
      'main.js',
      JSON.stringify({ stdio: true, limits: { rate: { calls: 3, perMs: 600_000 } } }),
    );
    const line = (id, name, args) => JSON.stringify(message('tools/call', { name, arguments: args }, { id }));
    const take = (id) => line(id, 'bank_take', { value: 'HERE' });
    const { stdin } = server.child;
    const [head, tail] = take(1).split('HERE');
    stdin.write(head);
    const megabyte = Buffer.alloc(MIB, 'x');
    for (let count = 0; count < 300; count++) stdin.write(megabyte);
    const lines = [
      take(2).replace('"HERE"', nested(2_000_000)),
      '{"broken',
      line(3, 'bank_hang', {}),
      line(4, 'bank_fill', { bytes: 5 * MIB }),
      take(5),
      take(6),
    ];
    stdin.write(`${[tail, ...lines].join('\n')}\n`);
    const answers = () =>
      [...server.stdout.matchAll(/.+\n/g)]
        .map(([json]) => [JSON.parse(json).id, /limits\.\w+|taken/.exec(json)?.[0]])
        .filter(([id]) => id);
    await until(
      () => answers().length === 6,
      () => server.stdout + server.stderr,
    );
    expect(Object.fromEntries(answers())).to.deep.equal({
      1: 'limits.maxMessageBytes',
      2: 'limits.maxDepth',
      3: 'limits.timeoutMs',
      4: 'limits.maxResultBytes',
      5: 'taken',
      6: 'limits.rate',
    });
  });
});
