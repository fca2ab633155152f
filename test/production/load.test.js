import { once } from 'node:events';
import { connect } from 'node:net';
import { expect } from 'chai';
import { text } from '../support/clients.js';
import { onCleanup, until } from '../support/lifetime.js';
import { command, project } from '../support/project.js';
import { callTool, failures, message, requestInit } from './support/wire.js';

const DEPOT = `import { setTimeout as sleep } from 'node:timers/promises';
import { McpTool } from '@class2mcp/core';
process.on('SIGUSR2', () => { throw new Error('Not of any call.'); });
let pages = 0;
export class Depot {
  @McpTool() ping(): string { return 'pong'; }
  @McpTool() page(size: number): string { console.error('page ' + ++pages); return Buffer.alloc(size, 'a').toString(); }
  @McpTool() async hold(data: unknown): Promise<string> { console.error('hold began'); await sleep(500); return typeof data; }
  @McpTool() async both(signal: AbortSignal): Promise<string> {
    console.error('both began');
    const [left, right] = [sleep(60_000, 'a', { signal }), sleep(60_000, 'b', { signal })];
    return (await left) + (await right);
  }
  @McpTool() forget(): void { void Promise.reject(new Error('The audit is down.')); }
  @McpTool() later(): void { setTimeout(() => { throw new Error('The timer broke.'); }); }
}
export class Stuck { @McpTool() stuck(): void { console.error('stuck ran'); } }`;

const CONFIG = `export default {
  naming: 'method',
  resolve: (type) => (type.name === 'Stuck' ? new Promise((made) => process.once('SIGWINCH', () => made(new type()))) : undefined),
  tools: { 'Stuck.stuck': { timeoutMs: 100 } },
};`;

const SERVE = ['--max-old-space-size=256', command, 'serve', 'src'];
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe('the serve command, on a heap of 256 MB', () => {
  let depot;
  before(() => (depot = project({ 'src/depot.ts': DEPOT, 'class2mcp.config.mjs': CONFIG })));

  describe('over HTTP', () => {
    let server;
    before(async () => (server = await depot.listen(...SERVE, '--port', '0')));

    const isAlive = async () => expect(text((await callTool(server.url, 'ping')).result)).to.equal('pong');
    const logged = (event, name) =>
      until(
        () => failures(server.stderr).find((line) => line.event === event && (!name || line.name === name)),
        () => `${event} in ${server.stderr.slice(-2000)}`,
      );

    /** Sends a call, and reads nothing of its answer. */
    function sendOnly(name, args) {
      const { headers, body } = requestInit('tools/call', { name, arguments: args });
      const head = Object.entries({ ...headers, host: 'localhost', 'content-length': body.length });
      const socket = connect(new URL(server.url).port, '127.0.0.1').on('error', () => {});
      socket.write(`POST /mcp HTTP/1.1\r\n${head.map((pair) => `${pair.join(': ')}\r\n`).join('')}\r\n${body}`);
      onCleanup(() => socket.destroy());
      return socket;
    }

    it('outlives a caller who hangs up on a method with two operations on its signal', async () => {
      const socket = sendOnly('both', {});
      await until(() => server.stderr.includes('both began'), 'the method to begin');
      socket.destroy();
      await logged('stray-error');
      await isAlive();
    });

    it("outlives a rejection that nobody awaits, and a throw in a call's timer", async () => {
      for (const name of ['forget', 'later']) await callTool(server.url, name);
      expect((await logged('stray-error', 'later')).error.message).to.equal('The timer broke.');
      expect(server.stderr).to.include('The audit is down.');
      await isAlive();
    });

    it('gives resolve a deadline, and does not run the method on an instance that comes later', async () => {
      expect(text((await callTool(server.url, 'stuck')).result)).to.include('limits.timeoutMs');
      server.child.kill('SIGWINCH');
      await isAlive();
      await isAlive();
      expect(server.stderr).not.to.include('stuck ran');
    });

    it('serves or refuses each of four slow calls that parse into a million objects', async () => {
      const edit = (body) => body.replace('"HERE"', `[${'{},'.repeat(1_300_000)}{}]`);
      const answers = await Promise.all(many(4, () => callTool(server.url, 'hold', { data: 'HERE' }, { edit })));
      const statuses = answers.map(({ status }) => status);
      expect([200, 503]).to.include.members(statuses);
      expect(statuses).to.include(200);
      await isAlive();
    });

    it('outlives 60 callers who do not read a 4 MB result, and still answers', async () => {
      const sockets = many(60, () => sendOnly('page', { size: 4e6 }));
      await logged('answer-dropped');
      await isAlive();
      for (const socket of sockets) socket.destroy();
    });

    it("after an exception that is no call's, finishes the calls in flight and exits 1", async () => {
      server.stderr = '';
      const running = callTool(server.url, 'hold', { data: 1 });
      await until(() => server.stderr.includes('hold began'), 'the method to begin');
      const exited = once(server.child, 'close');
      server.child.kill('SIGUSR2');
      expect([text((await running).result), await exited]).to.deep.equal(['number', [1, null]]);
      await logged('uncaught-exception');
    });
  });

  describe('over stdio, with a client that is behind', () => {
    let server, answers;
    const pages = () => server.stderr.match(/^page \d+$/gm)?.length ?? 0;
    const ask = (id) =>
      server.child.stdin.write(
        `${JSON.stringify(message('tools/call', { name: 'page', arguments: { size: 1e6 } }, { id }))}\n`,
      );

    /** A line that is not JSON is logged as soon as it is read, so the log says when those before it have been read. */
    async function askWithoutReading(count) {
      server.child.stdout.pause();
      server.stderr = '';
      many(count, ask);
      server.child.stdin.write('not JSON\n');
      await until(() => server.stderr.includes('invalid-message'), 'the requests to be read');
    }

    before(() => {
      server = depot.start(...SERVE);
      answers = 0;
      server.child.stdout.removeAllListeners('data').on('data', (chunk) => {
        for (let at = chunk.indexOf('\n'); at !== -1; at = chunk.indexOf('\n', at + 1)) answers++;
      });
    });

    it('starts no more calls than it can hold answers, and loses none', async () => {
      await askWithoutReading(120);
      expect(pages()).to.be.within(10, 80);
      server.child.stdout.resume();
      await until(() => answers === 120, 'every answer');
    });

    it('ends on SIGTERM', async () => {
      await askWithoutReading(5);
      server.child.kill('SIGTERM');
      expect(await once(server.child, 'exit')).to.deep.equal([0, null]);
    });
  });
});
