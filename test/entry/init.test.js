import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parse } from 'jsonc-parser';
import { addServer } from '../../packages/cli/dist/init/client-file.js';
import { surveyProject } from '../../packages/cli/dist/init/survey.js';
import { valueOf } from '../routes/applications.js';
import { connectStdio, names } from '../support/clients.js';
import { command, project, root } from '../support/project.js';
import { withVariables } from './support.js';

const read = (app, path) => readFileSync(join(app.dir, path), 'utf8');

describe('init in a Nest project', () => {
  const files = {
    'src/main.ts': `import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { AuthController, NotesController } from './controllers';
@Module({ controllers: [AuthController, NotesController] }) class AppModule {}
void NestFactory.create(AppModule).then((app) => app.setGlobalPrefix('api').listen(0, '127.0.0.1'));`,
    'src/controllers.ts': `import { Body, Controller, Delete, Get, Param, Post } from '@nestjs/common';
@Controller('auth') export class AuthController {
  @Post('sign-in') enter(@Body() body: { password: string; username: string }) {}
  @Get('google/callback') back() {}
  @Get('me') me() {}
}
@Controller('notes') export class NotesController {
  @Get() findAll() { return ['first']; }
  @Get('shared/:token') shared(@Param('token') token: string) {}
  @Post('lock') lock(@Body() body: { password: string }) {}
  @Post('key') key(): { accessToken: string } { return { accessToken: 't' }; }
  @Delete(":id/it's") remove(@Param('id') id: string) {}
}`,
  };
  let app, said;
  const init = (...args) => {
    const home = join(app.dir, 'home');
    return app.node(
      ...withVariables({ HOME: home, USERPROFILE: home, APPDATA: home, XDG_CONFIG_HOME: home }),
      command,
      'init',
      ...args,
    );
  };
  before(async () => {
    const manifest = { name: '@shop/notes', type: 'commonjs', dependencies: { '@nestjs/core': '*' } };
    app = project(files, { under: join(root, 'examples/nest'), manifest });
    said = await app.succeed(init());
  });

  it('leaves out the routes that handle credentials, has each DELETE ask, and says so', async () => {
    const { default: config } = await import(join(app.dir, 'class2mcp.config.mjs'));
    expect(config).to.deep.equal({
      scan: ['src'],
      expose: 'routes',
      routes: { entry: 'src/main.ts' },
      exclude: ['AuthController.enter', 'AuthController.back', 'NotesController.lock', 'NotesController.key'],
      tools: { 'NotesController.remove': { confirm: "Delete /notes/{id}/it's?" } },
    });
    expect(said).to.match(/Left out.*AuthController\.enter.*Tools \(4\).*notes_find_all.*class2mcp dev/s);
    for (const [path, text] of Object.entries(files)) expect(read(app, path)).to.equal(text);
  });

  it('shows options in comments that work once they are uncommented', async () => {
    const text = read(app, 'class2mcp.config.mjs');
    expect(text).to.include("app.post('/auth/sign-in'").and.include("fields: ['username', 'password']");
    app.write({ 'all.mjs': text.replaceAll(/\/\/ (?=import |results:|confirmFallback:|auth:| {2}|}\),)/g, '') });
    const { default: config } = await import(join(app.dir, 'all.mjs'));
    expect(config).to.include.keys('results', 'confirmFallback', 'auth');
    await app.succeed(app.cli('list', '--config', 'all.mjs'));
  });

  it('says plainly that a controller which no module has cannot be called', async () => {
    const spare = `import { Controller, Get } from '@nestjs/common';
@Controller('spare') export class SpareController { @Get() look() {} }`;
    app.write({ 'spare/spare.ts': spare });
    await app.fails(['call', 'spare_look', 'src', 'spare'], /does not serve the route of "spare_look"/);
  });

  it('replaces no config', async () => {
    const { code, stderr } = await init('--yes');
    expect([code, stderr.includes('config-exists')]).to.deep.equal([1, true]);
    expect((await init('--client', 'vs-code')).stderr).to.include('Did you mean "vscode"');
  });

  it('gives each client an entry that starts from any folder, with no PATH', async () => {
    const desktop = { darwin: 'Library/Application Support/Claude' }[process.platform] ?? 'Claude';
    const entries = [];
    for (const [client, file, key] of [
      ['claude-desktop', `home/${desktop}/claude_desktop_config.json`, 'mcpServers'],
      ['claude-code', '.mcp.json', 'mcpServers'],
      ['cursor', '.cursor/mcp.json', 'mcpServers'],
      ['vscode', '.vscode/mcp.json', 'servers'],
    ]) {
      await app.succeed(init('--client', client));
      const { command, args } = JSON.parse(read(app, file))[key]['shop-notes'];
      entries.push({ command, args });
    }
    for (const entry of entries) expect(entry).to.deep.equal(entries[0]);
    const { tools, call } = await connectStdio({ ...entries[0], cwd: '/', env: { PATH: '' } });
    expect(names(Object.values(tools))).to.deep.equal(['auth_me', 'notes_find_all', 'notes_remove', 'notes_shared']);
    expect(valueOf(await call('notes_find_all'))).to.deep.equal(['first']);
  });
});

describe('init elsewhere', () => {
  it('exposes nothing of plain services, and shows how to', async () => {
    const app = project({ 'src/orders.ts': 'export class Orders { count(): number { return 1; } }' });
    expect(await app.succeed(app.cli('init', '--yes'))).to.include('There are no tools yet');
    expect(read(app, 'class2mcp.config.mjs')).to.include("// include: ['Orders.*'],");
  });

  it('writes nothing if it cannot read the project', async () => {
    const app = project({
      'src/a.ts': `throw new Error('no ledger');\nexport class A { /** @mcpTool */ run(): void {} }`,
    });
    await app.fails(['init'], /no ledger/, /nothing was written/);
    expect(existsSync(join(app.dir, 'class2mcp.config.mjs'))).to.equal(false);
  });

  const LISTENS = 'app.listen(3000);';
  const finds = (what, dependency, manifest, files, expected) =>
    it(`finds ${what}`, () => {
      const { dir } = project(files, { manifest: { ...manifest, dependencies: { [dependency]: '*' } } });
      expect(surveyProject(dir)).to.include(expected);
    });
  finds(
    "the entry in Nest's own settings",
    '@nestjs/core',
    {},
    {
      'nest-cli.json': { sourceRoot: 'apps/api/src', entryFile: 'boot' },
      'apps/api/src/boot.ts': '',
      'src/main.ts': LISTENS,
    },
    { framework: 'Nest', scan: 'apps/api/src', entry: 'apps/api/src/boot.ts' },
  );
  finds(
    'the source of the build that a script runs',
    'tsoa',
    { scripts: { start: 'node -r ./dist/tracing.js dist/http/run.js' } },
    { 'src/tracing.ts': '', 'src/http/run.ts': LISTENS, 'src/index.ts': '' },
    { framework: 'tsoa', entry: 'src/http/run.ts' },
  );
  finds(
    "a script's file that leaves listening to another",
    'routing-controllers',
    { scripts: { dev: 'nodemon --exec "ts-node src/server.ts"' } },
    { 'src/server.ts': 'new App().start();', 'src/app.ts': LISTENS },
    { entry: 'src/server.ts' },
  );
  finds(
    'the file that listens, and not a test',
    '@loopback/rest',
    {},
    { 'server/a.spec.ts': LISTENS, 'server/index.ts': '', 'server/www.ts': LISTENS },
    { framework: 'LoopBack', scan: 'server', entry: 'server/www.ts' },
  );
  finds(
    'the build of a LoopBack application that boots',
    '@loopback/rest',
    { main: 'dist/index.js', devDependencies: { '@loopback/boot': '*' } },
    { 'src/index.ts': '' },
    { scan: 'src', entry: 'dist/index.js' },
  );
  finds(
    'no entry in a project with no controllers',
    'express',
    {},
    { 'index.ts': LISTENS },
    { framework: undefined, scan: '.', entry: undefined },
  );
});

describe("a client's file", () => {
  const entry = { command: 'C:\\Program Files\\node.exe', args: ['a "b"'] };
  let app;
  before(() => (app = project({})));
  const add = (name = 'mcp.json') => addServer({ file: join(app.dir, name), key: 'servers', name: 'shop', entry });

  for (const [what, text, kept] of [
    [
      'comments and trailing commas',
      '// Top.\n{\n  "servers": {\n    // Mine.\n    "a": {},\n  },\n}\n',
      /\/\/ Top\.\n.*\/\/ Mine\./s,
    ],
    [
      'a BOM, CRLF and tabs',
      '\uFEFF{\r\n\t"servers": {\r\n\t\t"a": {}\r\n\t}\r\n}\r\n',
      /^\uFEFF(?:\t*\S[^\n]*\r\n)+$/,
    ],
    ['other settings', '{ "theme": "dark", "big": 12345678901234567890 }', /"dark".*12345678901234567890/s],
    ['nothing', '', /^{\n/],
    ['only a comment', '// Later.\n', /\/\/ Later\./],
  ]) {
    it(`keeps ${what}, and is edited once`, () => {
      app.write({ 'mcp.json': text });
      expect([add(), add()]).to.deep.equal([true, false]);
      const edited = read(app, 'mcp.json');
      expect(edited).to.match(kept);
      const [before, after] = [text, edited].map((each) => parse(each.replace('\uFEFF', '')) ?? {});
      expect(after).to.deep.equal({ ...before, servers: { ...before.servers, shop: entry } });
    });
  }

  for (const [what, text, pattern] of [
    ['is not JSON', '{\n  "servers": { "a": }\n}', /mcp\.json:2:/],
    ['holds a list', '[]', /does not hold an object/],
    ['has no object of servers', '{ "servers": null }', /is not an object/],
    [
      'has another server of the name',
      '{ "servers": { "shop": { "command": "mine" } } }',
      /another server named "shop"/,
    ],
    ['has its key twice', '{ "servers": {}, "servers": {} }', /twice/],
    ['is UTF-16', Buffer.from('\uFEFF{}', 'utf16le'), /UTF-8/],
  ]) {
    it(`is left as it was if it ${String(what)}`, () => {
      app.write({ 'mcp.json': text });
      expect(add).to.throw(pattern);
      expect(readFileSync(join(app.dir, 'mcp.json'))).to.deep.equal(Buffer.from(text));
    });
  }

  it('stays private, and stays a link', () => {
    app.write({ 'real.json': '{}' });
    chmodSync(join(app.dir, 'real.json'), 0o600);
    symlinkSync('real.json', join(app.dir, 'link.json'));
    add('link.json');
    expect(read(app, 'real.json')).to.include('"shop"');
    expect(lstatSync(join(app.dir, 'link.json')).isSymbolicLink()).to.equal(true);
    expect(statSync(join(app.dir, 'real.json')).mode & 0o777).to.equal(0o600);
  });
});
