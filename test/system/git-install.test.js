import { spawn } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { expectWorking, greeter, outside, QUIET } from '../packaging/outside.js';
import { connectHttp } from '../support/clients.js';
import { onCleanup, until } from '../support/lifetime.js';
import { projectAt, root } from '../support/project.js';

/** A repository of the working tree as it is now, less what git ignores. */
async function freshClone() {
  const [checkout, clone] = [projectAt(root), outside()];
  const listed = await checkout.succeed(checkout.exec('git', ['ls-files', '-z', '-co', '--exclude-standard']));
  const files = listed.split('\0').filter((file) => file && existsSync(join(root, file)));
  for (const file of files) cpSync(join(root, file), join(clone.dir, file));
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Test']]) {
    await clone.succeed(clone.exec('git', args));
  }
  return clone;
}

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
