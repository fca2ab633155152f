import { spawn } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { expectWorking, freshClone, greeter, outside } from '../packaging/outside.js';
import { connectHttp, connectStdio } from '../support/clients.js';
import { onCleanup, until } from '../support/lifetime.js';
import { tutorial } from './tutorial.js';

describe('a fresh clone', function () {
  this.timeout(900_000);
  let clone;
  before(async () => (clone = await freshClone()));

  describe('in the tutorial for a service, followed as it is written', function () {
    this.bail(true);
    let app, steps;
    before(() => (steps = tutorial('service', { dir: (app = outside()).dir, clone })));

    it('installs from its git URL', () => steps.runs());
    it('lists the tools', () => {
      app.write({ 'src/notes.ts': steps.next('ts') });
      return steps.runs();
    });
    it('calls one', () => steps.runs());
    it("holds the DTO's rule", () => steps.runs(1));

    it('serves a client from the entry that init wrote', async () => {
      await steps.runs();
      const [entry] = Object.values(JSON.parse(readFileSync(join(app.dir, '.cursor/mcp.json'), 'utf8')).mcpServers);
      const { call } = await connectStdio({ ...entry, cwd: tmpdir() });
      await call('note_add', { text: 'Buy oat milk' });
      expect((await call('note_find', { word: 'milk' })).structuredContent).to.deep.equal(
        JSON.parse(steps.next('json')),
      );
      expect(steps.blocks).to.deep.equal([]);
    });

    it('works as a library too', async () => {
      rmSync(join(app.dir, 'src/notes.ts'));
      const { dependencies } = JSON.parse(readFileSync(join(app.dir, 'package.json'), 'utf8'));
      app.write(greeter({ dependencies }));
      await expectWorking(app);
    });
  });

  it('serves the main example on npm start', async () => {
    // In a group of its own, since npm passes no signal on to the server.
    const npm = spawn('npm', ['start'], { cwd: clone.dir, detached: true });
    onCleanup(() => process.kill(-npm.pid, 'SIGKILL'));
    let output = '';
    for (const stream of [npm.stdout, npm.stderr]) stream.on('data', (chunk) => (output += chunk));
    const printed = () => {
      expect(npm.exitCode, output).to.equal(null);
      return output.match(/http:\/\/127\.0\.0\.1:\d+\/mcp/)?.[0];
    };
    const { tools } = await connectHttp(await until(printed, () => output, 600_000));
    expect(tools).to.have.property('order_list');
  });
});
