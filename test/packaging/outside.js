import { cpSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { onCleanup } from '../support/lifetime.js';
import { projectAt, root } from '../support/project.js';

export const tool = (name) => join(root, 'test/packaging/node_modules/.bin', name);
export const QUIET = ['--prefer-offline', '--no-audit', '--no-fund'];

/** A folder that can resolve nothing of the checkout. */
export function outside(files = {}) {
  const made = projectAt(realpathSync(mkdtempSync(join(tmpdir(), 'class2mcp-'))));
  onCleanup(() => rmSync(made.dir, { recursive: true, force: true }));
  made.write(files);
  return made;
}

/** A repository of the working tree as it is now, less what git ignores. */
export async function freshClone() {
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

/** Packs every package, and gives the path of each tarball by the package's name. */
export async function packAll() {
  const [checkout, { dir }] = [projectAt(root), outside()];
  await checkout.succeed(checkout.exec('npm', ['pack', '--workspaces', '--pack-destination', dir]));
  const nameOf = (file) => file.replace(/^class2mcp-(.*)-\d.*/, '@class2mcp/$1');
  return Object.fromEntries(readdirSync(dir).map((file) => [nameOf(file), join(dir, file)]));
}

/** A user's project, with no tsconfig.json. */
export const greeter = (manifest) => ({
  'package.json': { name: 'greeter', version: '1.0.0', type: 'module', ...manifest },
  'src/greeter.ts': `import { McpTool } from '@class2mcp/core';
export class Greeter {
  /** Greets someone. */
  @McpTool() greet(name: string): string { return 'Hello, ' + name; }
}`,
  'library.js': `import { createMcpApp } from '@class2mcp/core';
console.log((await createMcpApp({ scan: ['src'] })).tools[0].description);`,
  'required.cjs': `console.log(typeof require('@class2mcp/core').createMcpApp);`,
});

export async function expectWorking(app) {
  const command = join(app.dir, 'node_modules/.bin/class2mcp');
  const called = app.exec(command, ['call', 'greeter_greet', 'src', '--args', '{"name":"Ann"}']);
  expect(await app.succeed(called)).to.equal('Hello, Ann\n');
  expect(await app.succeed(app.node('library.js'))).to.equal('Greets someone.\n');
  expect(await app.succeed(app.node('required.cjs'))).to.equal('function\n');
}
