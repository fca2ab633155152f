import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { expectWorking, freshClone, greeter, outside, QUIET } from '../packaging/outside.js';
import { connectHttp } from '../support/clients.js';
import { onCleanup, until } from '../support/lifetime.js';

describe('a fresh clone', function () {
  this.timeout(900_000);
  let clone;
  before(async () => (clone = await freshClone()));

  it('installs from its git URL', async () => {
    const app = outside(greeter());
    await app.succeed(app.exec('npm', ['install', ...QUIET, `git+${pathToFileURL(clone.dir).href}`]));
    await expectWorking(app);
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
