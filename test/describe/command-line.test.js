import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { command, project, root } from '../support/project.js';

describe('the command line', () => {
  let app;
  before(() => {
    app = project({
      'src/a.ts': `import { McpTool } from '@class2mcp/core';
console.log('banner');
setInterval(() => {}, 1000);
export class A {
  @McpTool({ description: 'Adds.\\u001b[2J' }) add(a: number, b = 1) { console.log('noise'); return { sum: a + b }; }
  @McpTool() fail(): void { throw new Error('swordfish'); }
}`,
    });
  });

  it('prints only results on stdout, and ends whatever the project leaves running', async () => {
    expect(JSON.parse(await app.succeed(app.cli('call', 'a_add', 'src', '--args', '{"a":2}')))).to.deep.equal({
      sum: 3,
    });
    const table = await app.succeed(app.cli('list', 'src'));
    expect(table).to.match(/^Tools \(2\)\n {2}a_add +a, b\? +Adds\./);
    expect(table).not.to.include('\u001b');
  });

  it('exits 1 for a failed call, with the error unmasked', async () => {
    await app.fails(['call', 'a_add', 'src', '--args', '{}'], /\ba\b/);
    await app.fails(['call', 'a_ad', 'src'], /Did you mean "a_add"/);
    const { code, stderr } = await app.cli('call', 'a_fail', 'src');
    expect([code, stderr].join()).to.match(/^1,.*swordfish/s);
  });

  it('exits 2 for a wrong command line, and says what would be right', async () => {
    const mistakes = [
      [[], /Name a command/],
      [['sevre'], /Did you mean "serve"/],
      [['list', '--jsn'], /Did you mean "--json"/],
      [['serve', '--port', '70000'], /0 to 65535/],
      [['serve', '--port'], /--port N/],
      [['serve', '--host', '::1'], /needs --port/],
      [['call'], /needs TOOL/],
      [['call', 'a_add', '--args', '{a:1}'], /not JSON/],
      [['build', 'src'], /needs --out/],
    ];
    for (const [args, pattern] of mistakes) {
      const { code, stdout, stderr } = await app.cli(...args);
      expect([code, stdout], args.join(' ')).to.deep.equal([2, '']);
      expect(stderr).to.match(pattern);
    }
  });

  it('has help with examples, and a version', async () => {
    expect(await app.succeed(app.cli('--help'))).to.match(/explain .*Examples\n.* {2}class2mcp serve src/s);
    expect(await app.succeed(app.cli('build', '--help'))).to.match(/--out FILE\.ts.*Examples/s);
    const { version } = JSON.parse(readFileSync(join(root, 'packages/cli/package.json'), 'utf8'));
    expect(await app.succeed(app.cli('--version'))).to.equal(`${version}\n`);
  });

  it('uses colour only where it is wanted', async () => {
    const isColoured = async (variables) => {
      const script = `delete process.env.NO_COLOR; delete process.env.FORCE_COLOR;
        Object.assign(process.env, ${JSON.stringify(variables)}); process.argv = ['', '', '--help'];
        import(require('node:url').pathToFileURL(${JSON.stringify(command)}));`;
      return (await app.succeed(app.node('--input-type=commonjs', '-e', script))).includes('\u001b[');
    };
    const settings = [{}, { FORCE_COLOR: '1' }, { FORCE_COLOR: '1', NO_COLOR: '1' }];
    expect(await Promise.all(settings.map(isColoured))).to.deep.equal([false, true, false]);
  });
});
