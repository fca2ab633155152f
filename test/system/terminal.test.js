import { expect } from 'chai';
import { command, project } from '../support/project.js';

describe('the command line on a terminal', () => {
  it('shows progress while a slow load blocks the thread, and clears it before the result', async () => {
    const app = project({
      'src/a.ts': `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
export class A { /** @mcpTool */ run(): void {} }`,
      'run.sh': `unset NO_COLOR FORCE_COLOR; TERM=xterm exec "${process.execPath}" "${command}" list src`,
    });
    // util-linux's script gives the command a pseudo-terminal.
    const shown = await app.succeed(app.exec('script', ['-qec', 'sh run.sh', '/dev/null']));
    expect(shown).to.include(' Reading the project\r');
    expect(shown).to.include('\r\u001b[K\u001b[1mTools (1)');
    expect((await app.cli('list', 'src')).stderr).to.equal('');
  });
});
