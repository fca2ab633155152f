import { once } from 'node:events';
import { expect } from 'chai';
import { until } from '../support/lifetime.js';
import { command, project } from '../support/project.js';
import { DESK } from './desk.js';
import { request } from './wire.js';

const NOISY = `import { execFileSync, fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync, writeSync } from 'node:fs';
import { McpTool } from '@class2mcp/core';
console.log('noise 1');
setInterval(() => {}, 1000);
export class Noisy {
  @McpTool() async run(): Promise<string> {
    console.info('noise 2');
    process.stdout.write('noise 3');
    writeSync(1, 'noise 4');
    writeFileSync(process.stdout.fd, 'noise 5');
    spawnSync(process.execPath, ['-p', '"noise " + 6'], { stdio: 'inherit' });
    execFileSync(process.execPath, ['-p', '"noise " + 7'], { stdio: [0, 1, 2] });
    await once(fork('child.cjs'), 'exit');
    return 'quiet';
  }
}`;

const call = (id, name, args) => JSON.stringify(request('tools/call', { name, arguments: args }, { id }));
const repliesOf = ({ stdout }) =>
  stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

describe('stdio', () => {
  let desk;
  before(() => (desk = project({ ...DESK, 'src/noisy.ts': NOISY, 'child.cjs': `console.log('noise 8');` })));

  describe('when stdin closes behind the last line', () => {
    let server, byId;
    before(async () => {
      server = desk.start(command, 'serve', 'src');
      const lines = [
        `\uFEFF${call('noisy', 'noisy_run', {})}\r`,
        '',
        '{"broken',
        JSON.stringify({ jsonrpc: '1.0', id: 'malformed', method: 'tools/list' }),
        call('long', 'desk_echo', { value: 'x'.repeat(5 * 2 ** 20) }),
        call('null', 'desk_history', null),
        call('slow', 'desk_echo', { value: 'é'.repeat(300_000), ms: 300 }),
      ];
      server.child.stdin.end(lines.join('\n'));
      server.child.stdout.setEncoding('utf8');
      await once(server.child, 'close');
      byId = Object.fromEntries(repliesOf(server).map((reply) => [reply.id, reply]));
    });

    it('sends whatever the code and its children print to stderr', () => {
      expect(byId.noisy.result.content[0].text).to.equal('quiet');
      expect(server.stderr.match(/noise \d/g)).to.have.length(8);
    });
    it('answers the calls in flight in full, and exits though a timer is running', () => {
      expect(byId.slow.result.content[0].text).to.equal('é'.repeat(300_000));
      expect(server.child.exitCode).to.equal(0);
    });
    it('refuses a malformed or overlong message by its id', () => {
      expect([byId.malformed.error.code, byId.long.error.code]).to.deep.equal([-32600, -32600]);
    });
    it('takes null for no arguments', () => expect(byId.null.result).not.to.have.property('isError'));
  });

  it('finishes a call on SIGTERM, and exits 0', async () => {
    const server = desk.start(command, 'serve', 'src');
    server.child.stdin.write(`${call(1, 'desk_echo', { value: 'late', ms: 500 })}\n`);
    await until(() => server.stderr.includes('echo began'), 'the call to start');
    server.child.kill('SIGTERM');
    expect(await once(server.child, 'close')).to.deep.equal([0, null]);
    expect(repliesOf(server)[0].result.content[0].text).to.equal('late');
  });

  it('does not wait for a person when the client has gone', async () => {
    const server = desk.start(command, 'serve', 'src');
    const params = {
      protocolVersion: '2025-11-25',
      capabilities: { elicitation: {} },
      clientInfo: { name: 'old', version: '1' },
    };
    const send = (message) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    send({ id: 1, method: 'initialize', params });
    send({ id: 2, method: 'tools/call', params: { name: 'desk_greet' } });
    await until(() => server.stdout.includes('Your name?'), 'the question');
    server.child.stdin.end();
    expect(await once(server.child, 'close')).to.deep.equal([0, null]);
  });
});
