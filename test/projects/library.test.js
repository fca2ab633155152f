import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { build } from 'esbuild';
import { project } from '../support/project.js';

const FILES = {
  'src/dto/line.ts': `export class Line { /** The SKU. */ sku!: string; }`,
  'src/one/same.ts': `export class Same { /** @mcpTool one */ run(a: string): void {} }`,
  'src/two/same.ts': `export default class Same { /** @mcpTool two */ run(b: boolean): void {} }`,
  'src/scanned.ts': `import { Line } from './dto/line.js';
import { shared } from './state.js';
export class Scanned { /** @mcpTool scanned */ run(lines: Line[]): string { return \`\${lines[0] instanceof Line} \${shared.value}\`; } }`,
  'src/state.ts': `export const shared = { value: 'a second copy' };`,
};

const main = ({ scan, awaits = true }) => `import { createMcpApp, McpTool } from '@class2mcp/core';
import type { Line } from './dto/line.js';
import { Same } from './one/same.js';
import Other from './two/same.js';
import { shared } from './state.js';
shared.value = 'shared';
export class Note { text!: string; }
class Local { @McpTool({ name: 'local' }) run(notes: Note[]): string { return String(notes[0] instanceof Note); } }
function first() { class Twin { /** @mcpTool first */ run(x: number): void {} } return Twin; }
function second() { class Twin { constructor() {} /** @mcpTool second */ run(y: Line): void {} } return Twin; }
${awaits ? 'await ' : ''}createMcpApp({ services: [Same, new Other(), Local, first(), second()], ${scan ? `scan: ['src/scanned.ts']` : ''} }).then(async (app) => {
  const said = async (name: string, args: Record<string, unknown>) => ((await app.call(name, args)).content[0] as { text: string }).text;
  console.log(JSON.stringify({
    tools: Object.fromEntries(app.tools.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties ?? {})[0]])),
    local: await said('local', { notes: [{ text: 'a' }] }),
    ${scan ? `scanned: await said('scanned', { lines: [{ sku: 'a' }] }),` : ''}
  }));
});`;

const TOOLS = { one: 'a', two: 'b', local: 'notes', first: 'x', second: 'sku' };
const EVERYTHING = { tools: { ...TOOLS, scanned: 'lines' }, local: 'true', scanned: 'true shared' };

const output = async (app, ...args) => JSON.parse(await app.succeed(app.node(...args)));

describe('an application that calls createMcpApp', () => {
  it('links compiled ES modules to their sources, and never imports the file that awaits it', async () => {
    const config = `import { shared } from './src/state.js';
if (shared.value !== 'shared') throw new Error('The config file got ' + shared.value);
export default {};`;
    const app = project({ ...FILES, 'src/main.ts': main({ scan: true }), 'class2mcp.config.ts': config });
    await app.tsc();
    expect(await output(app, 'dist/main.js')).to.eql(EVERYTHING);
  });

  it('links compiled CommonJS with source maps, built under a deeper root', async () => {
    const options = { manifest: { type: 'commonjs' }, compilerOptions: { rootDir: '.', sourceMap: true } };
    const app = project({ ...FILES, 'src/main.ts': main({ scan: true, awaits: false }) }, options);
    await app.tsc();
    expect(await output(app, 'dist/src/main.js')).to.eql(EVERYTHING);
  });

  it('uses the loader that the process already has', async () => {
    const app = project({
      ...FILES,
      'src/main.ts': main({ scan: true }),
      'register.mjs': `import { register } from 'node:module';\nregister('./hooks.mjs', import.meta.url);`,
      'hooks.mjs': `import { readFileSync } from 'node:fs';
import { transform } from 'esbuild';
export const resolve = (name, { parentURL }, next) => next(parentURL?.endsWith('.ts') ? name.replace(/\\.js$/, '.ts') : name);
export async function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url);
  const tsconfigRaw = { compilerOptions: { experimentalDecorators: true } };
  const { code } = await transform(readFileSync(new URL(url), 'utf8'), { loader: 'ts', tsconfigRaw });
  return { format: 'module', source: code, shortCircuit: true };
}`,
    });
    expect(await output(app, '--no-deprecation', '--import', './register.mjs', 'src/main.ts')).to.eql(EVERYTHING);
  });

  it('links a bundle through its source map', async () => {
    const app = project({ ...FILES, 'src/main.ts': main({ scan: false }) });
    const options = { bundle: true, packages: 'external', format: 'esm', platform: 'node', sourcemap: true };
    await build({ absWorkingDir: app.dir, entryPoints: ['src/main.ts'], outfile: 'out/server.js', ...options });
    expect(await output(app, 'out/server.js')).to.eql({ tools: TOOLS, local: 'true' });
  });

  it("gives a bundle that scans its sources the bundle's own class, or refuses it if there is no source map", async () => {
    const app = project({
      'src/rates.ts': 'export class Rates { /** @mcpTool */ read(): void {} }',
      'src/main.ts': `import { createMcpApp } from '@class2mcp/core';
import { Rates } from './rates.js';
const resolve = (type: unknown) => (console.log(JSON.stringify(type === Rates)), new Rates());
await createMcpApp({ scan: ['src'], resolve }).then((mcp) => mcp.call('rates_read', {}), ({ code }) => console.log(JSON.stringify(code)));`,
    });
    const options = { absWorkingDir: app.dir, entryPoints: ['src/main.ts'], outfile: 'out/main.js', format: 'esm' };
    for (const [sourcemap, expected] of [
      [true, true],
      [false, 'class-in-bundle'],
    ]) {
      await build({ ...options, bundle: true, packages: 'external', platform: 'node', sourcemap });
      expect(await output(app, 'out/main.js')).to.equal(expected);
    }
  });

  it('runs scanned sources itself from plain JavaScript', async () => {
    const app = project({
      ...FILES,
      'start.mjs': `import { createMcpApp } from '@class2mcp/core';
const app = await createMcpApp({ scan: ['src'] });
console.log(JSON.stringify(app.tools.map(({ name }) => name).sort()));`,
    });
    expect(await output(app, 'start.mjs')).to.eql(['one', 'scanned', 'two']);
  });

  it('says to run build where the sources were not shipped', async () => {
    const app = project({
      'src/one/same.ts': FILES['src/one/same.ts'],
      'src/main.ts': `import { createMcpApp } from '@class2mcp/core';
import { Same } from './one/same.js';
await createMcpApp({ services: [Same] });`,
    });
    await app.tsc();
    for (const path of ['src', 'tsconfig.json']) rmSync(join(app.dir, path), { recursive: true });
    const { code, stderr } = await app.node('dist/main.js');
    expect([code, stderr.includes('class2mcp build')], stderr).to.eql([1, true]);
  });
});
