import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { copyOf } from '../routes/applications.js';
import { onCleanup, until } from '../support/lifetime.js';
import { command, project, root } from '../support/project.js';

/** Runs `init` on the pseudo-terminal of util-linux's script, and types each answer once its prompt has been shown. */
async function converse(app, exchanges) {
  const line = `NO_COLOR=1 exec "${process.execPath}" "${command}" init`;
  const terminal = spawn('script', ['-qec', line, '/dev/null'], { cwd: app.dir });
  onCleanup(() => terminal.kill('SIGKILL'));
  let shown = '';
  terminal.stdout.on('data', (chunk) => (shown += chunk));
  const closed = once(terminal, 'close');
  for (const [prompt, answer] of exchanges) {
    await until(
      () => prompt.test(shown),
      () => `${prompt} in: ${shown}`,
    );
    shown = '';
    terminal.stdin.write(answer);
  }
  return { code: (await closed)[0], shown };
}

describe('init on a terminal', () => {
  const services = () =>
    project({
      'src/a.ts': `export class Orders { count(): number { return 1; } }
export class Payroll { pay(): void {} }`,
    });

  it('asks which classes to serve and for which client, and asks again after a wrong answer', async () => {
    const app = services();
    const { code, shown } = await converse(app, [
      [/Orders, Payroll.*which\? \(none\)/s, 'Order\r'],
      [/Did you mean "Orders".*\(none\)/s, 'Orders\r'],
      [/to a client\?.*\(none\)/, 'cursor\r'],
    ]);
    expect(code, shown).to.equal(0);
    expect(shown).to.include('orders_count').and.not.include('payroll_pay');
    expect(JSON.parse(readFileSync(join(app.dir, '.cursor/mcp.json'), 'utf8')).mcpServers).to.have.all.keys('shop');
  });

  it('writes nothing after Ctrl-C', async () => {
    const app = services();
    expect((await converse(app, [[/which\? \(none\)/, '\u0003']])).code).to.equal(130);
    expect(existsSync(join(app.dir, 'class2mcp.config.mjs'))).to.equal(false);
  });
});

describe('init in a tsoa application', () => {
  it('finds its entry, and its base path needs no option', async () => {
    const app = copyOf('tsoa');
    for (const name of ['class2mcp.config.ts', 'class2mcp.config.mjs']) rmSync(join(app.dir, name), { force: true });
    app.write({ 'src/main.ts': `import { app } from './app.js';\napp.listen(0, '127.0.0.1');` });
    await app.succeed(app.node(join(root, 'examples/tsoa/node_modules/@tsoa/cli/dist/cli.js'), 'routes'));
    expect(await app.succeed(app.cli('init'))).to.match(/a tsoa application.*will ask first: NotesController\.remove/s);
    const note = await app.succeed(app.cli('call', 'notes_read', '--args', '{"slug":"welcome"}'));
    expect(JSON.parse(note)).to.have.property('text');
    await app.fails(['call', 'notes_write', '--args', '{"slug":"a","text":"Buy milk"}'], /HTTP 401/);
  });
});
