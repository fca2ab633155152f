import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { project } from '../support/project.js';

const here = fileURLToPath(new URL('.', import.meta.url));
const tool = (path) => join(here, 'node_modules', path);

const SOURCES = {
  'src/door.ts': `import 'reflect-metadata';
import { McpContext, McpTool, ToolError } from '@class2mcp/core';
import { Exclude } from 'class-transformer';
import { MaxLength } from 'class-validator';
import { Service } from 'typedi';
export class Guest { @MaxLength(3) name!: string; since!: Date; }
export class Pass { name = ''; year = 0; at = new Date(0); @Exclude() code = 'secret'; }
@Service() export class Log { names: string[] = []; }
@Service() export class Door {
  constructor(private log: Log) {}
  /** Greets a guest. @minimum times 1 */
  @McpTool() greet(guest: Guest, times: number, context: McpContext): Pass {
    if (guest.name === 'Eve') throw new ToolError('Not you.');
    if (!(guest instanceof Guest && guest.since instanceof Date && context instanceof McpContext)) throw new Error();
    this.log.names.push(guest.name);
    return Object.assign(new Pass(), { name: guest.name, year: guest.since.getUTCFullYear() });
  }
}`,
  'src/notes.ts': `import { Controller, Get, Module, Param } from '@nestjs/common';
@Controller('notes') export class NotesController { @Get(':id') one(@Param('id') id: string) { return { id }; } }
@Module({ controllers: [NotesController] }) export class AppModule {}`,
};

const SPEC = `import { NestFactory } from '@nestjs/core';
import { connect } from '@class2mcp/core/testing';
import { createBridge } from '@class2mcp/bridge';
import { Container } from 'typedi';
import { Door, Log } from './door.js';
import { AppModule } from './notes.js';
declare const it: any, expect: any;

for (const options of [{ services: [Door] }, { scan: ['src/door.ts'] }]) {
  it('calls the running class: ' + Object.keys(options), async () => {
    const client = await connect(options);
    const [{ description, inputSchema }] = (await client.listTools()).tools as any[];
    expect([description, inputSchema.properties.times.minimum]).toEqual(['Greets a guest.', 1]);
    const greet = (name: string) => client.callTool({ name: 'door_greet', arguments: { guest: { name, since: '2020-05-01T00:00:00Z' }, times: 1 } });
    expect((await greet('Ann')).structuredContent).toEqual({ name: 'Ann', year: 2020, at: '1970-01-01T00:00:00.000Z' });
    expect(Container.get(Log).names.splice(0)).toEqual(['Ann']);
    expect((await greet('Annabel')).isError).toBe(true);
    expect((await greet('Eve')).content).toEqual([{ type: 'text', text: 'Not you.' }]);
    await client.close();
  }, 100_000);
}
it('calls a route', async () => {
  const app = await NestFactory.create(AppModule, { logger: false });
  const client = await connect({ scan: ['src/notes.ts'], expose: 'routes', routes: { app } });
  expect((await client.callTool({ name: 'notes_one', arguments: { id: '7' } })).structuredContent).toEqual({ id: '7' });
  await client.close();
  await app.close();
}, 100_000);
it('reports a fault of the project', () => expect(connect({ scan: ['nowhere'] })).rejects.toMatchObject({ code: 'no-sources' }), 100_000);
it('imports the bridge', () => expect(typeof createBridge).toBe('function'));`;

const shop = (type, files, compilerOptions) =>
  project({ ...SOURCES, ...files }, { under: here, manifest: { type }, compilerOptions });

// The packages are linked from the workspace, where Jest would take them for the project's own code and transform them.
const jestConfig = (isModule) => ({
  transform: { '\\.ts$': ['ts-jest', { useESM: isModule, diagnostics: false }] },
  moduleNameMapper: { '^\\./(door|notes)\\.js$': './$1' },
  cacheDirectory: '<rootDir>/.cache',
  ...(isModule && { extensionsToTreatAsEsm: ['.ts'] }),
});

describe("a project's own tools, once it imports us", function () {
  this.timeout(300_000);

  for (const [version, folder] of [
    [29, 'jest29'],
    [30, 'jest'],
  ]) {
    for (const type of ['commonjs', 'module']) {
      it(`Jest ${version}, in a ${type} project`, async () => {
        const isModule = type === 'module';
        const files = { 'src/door.spec.ts': SPEC, 'jest.config.json': jestConfig(isModule) };
        const app = shop(type, files, {
          module: isModule ? 'esnext' : 'commonjs',
          isolatedModules: true,
          esModuleInterop: true,
        });
        const flags = isModule ? ['--experimental-vm-modules'] : [];
        const { code, stderr } = await app.node(...flags, tool(`${folder}/bin/jest.js`), '--runInBand');
        expect(stderr, stderr).to.match(/^Tests: +5 passed, 5 total/m);
        expect(code, stderr).to.equal(0);
      });
    }
  }

  it('Vitest', async () => {
    // esbuild emits no decorator metadata, which typedi and Nest need, so such projects compile with another tool.
    const config = `import ts from 'typescript';
      const compilerOptions = { target: 'es2022', module: 'esnext', experimentalDecorators: true, emitDecoratorMetadata: true, sourceMap: true };
      const transform = (text, fileName) => {
        if (!fileName.endsWith('.ts')) return undefined;
        const { outputText, sourceMapText } = ts.transpileModule(text, { fileName, compilerOptions });
        return { code: outputText, map: sourceMapText };
      };
      export default { esbuild: false, plugins: [{ name: 'tsc', transform }], test: { globals: true, server: { deps: { external: [/packages/] } } } };`;
    const app = shop('module', { 'src/door.spec.ts': SPEC, 'vitest.config.mjs': config });
    expect(await app.succeed(app.node(tool('vitest/vitest.mjs'), 'run'))).to.match(/Tests +5 passed \(5\)/);
  });

  it('ts-node, with a config file that imports the application', async () => {
    const files = {
      'class2mcp.config.ts': `import { Door } from './src/door.js';\nexport default { services: [Door] };`,
      'src/main.ts': `import { createMcpApp } from '@class2mcp/core';
        import { Container } from 'typedi';
        import { Log } from './door';
        void createMcpApp().then(async (app) => {
          await app.call('door_greet', { guest: { name: 'Ann', since: '2020-05-01T00:00:00Z' }, times: 1 });
          console.log(Container.get(Log).names.join());
        });`,
    };
    const app = shop('commonjs', files, { module: 'commonjs' });
    expect(await app.succeed(app.node('-r', 'ts-node/register/transpile-only', 'src/main.ts'))).to.equal('Ann\n');
  });

  const uses = `import { createMcpApp, defineConfig, McpTool } from '@class2mcp/core';
    import { connect } from '@class2mcp/core/testing';
    import { createBridge } from '@class2mcp/bridge';
    import * as login from '@class2mcp/login';
    import { redisStore } from '@class2mcp/redis';
    export const all = [createMcpApp, connect, createBridge, login, defineConfig({ store: redisStore('') })];
    // @ts-expect-error The options keep their types.
    McpTool({ scopes: 1 });`;
  for (const [type, module] of [
    ['commonjs', 'commonjs'],
    ['module', 'node16'],
  ]) {
    it(`TypeScript 4.9, with module ${module}`, async () => {
      const app = project(
        { 'src/uses.ts': uses },
        { under: here, manifest: { type }, compilerOptions: { module, types: [], noEmit: true } },
      );
      await app.succeed(app.node(tool('typescript4/bin/tsc'), '-p', '.'));
    });
  }

  it('TypeScript 5.9, in a CommonJS project with module node16', async () => {
    const app = project(
      { 'src/door.ts': SOURCES['src/door.ts'] },
      { under: here, manifest: { type: 'commonjs' }, compilerOptions: { module: 'node16', noEmit: true } },
    );
    await app.tsc();
  });
});
