import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { project } from '../support/project.js';

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/** Each finding as `subject code`, with all its text. */
function findingsIn(stdout) {
  const blocks = stdout.split('\n\n').filter((block) => /^(?:warning|error)/.test(block));
  return blocks.map((block) => ({
    id: `${block.match(/^\w+: (?:\S+:\d+  )?(\S+)/)[1]} ${block.match(/\[([a-z-]+)\]$/m)[1]}`,
    block,
  }));
}

describe('class2mcp check', () => {
  const source = `import { McpIgnore, McpPrompt, McpResource, McpTool } from '@class2mcp/core';
class User { name = ''; passwordHash = ''; passwordChangedAt = ''; hasPassword = true; @McpIgnore() apiKey = ''; friends: User[] = []; }
export class Shop {
  @McpTool() bare(): string { return ''; }
  /** Saves. */
  @McpTool() save(id: string, lines: { note: any }[], extra: object, counts: Record<string, number>): void {}
  /** Lists. */
  @McpTool() users(): { users: User[]; nextPageToken: string; tokens: number } { return { users: [], nextPageToken: '', tokens: 1 }; }
  /** Wipes. */
  @McpTool({ destructiveHint: true }) reset(): void {}
  /** Deletes. */
  @McpTool() deleteOrder(id: string): void {}
  /** Deletes, asking first. */
  @McpTool({ destructiveHint: true, confirm: 'Sure?' }) deleteUser(id: string): void {}
  /** Removes a label that can be put back. */
  @McpTool({ destructiveHint: false }) removeLabel(id: string): void {}
  /** Has a dot. */
  @McpTool({ name: 'shop.dotted' }) dotted(): void {}
  /** Has a union at its root. */
  @McpTool({ input: { type: 'object', anyOf: [{ required: ['a'] }, { required: ['b'] }] } }) either(input: object): void {}
  /** The settings. */
  @McpResource({ uri: 'shop://settings' }) settings(): { stripeSecretKey: string } { return { stripeSecretKey: '' }; }
  @McpPrompt() reply(): string { return ''; }
}`;
  let app, run;
  before(async () => (run = await (app = project({ 'src/shop.ts': source })).cli('check', 'src')));

  it('finds each kind of fault, and nothing else', () => {
    expect(
      findingsIn(run.stdout).map(({ id }) => id),
      run.stderr,
    ).to.have.members([
      'shop_bare no-description',
      'shop_reply no-description',
      'shop_save untyped-argument',
      'shop_save untyped-argument',
      'shop_users secret-in-result',
      'shop://settings secret-in-result',
      'shop_reset unconfirmed-destructive',
      'shop_delete_order unconfirmed-destructive',
      'shop.dotted provider-name',
      'shop_either provider-schema',
    ]);
    for (const path of ['lines[].note', 'argument extra ', 'users[].passwordHash']) expect(run.stdout).to.include(path);
  });

  it('gives each a place and a fix, and a row in the manual', () => {
    const manual = readFileSync(new URL('../../docs/guides/check.md', import.meta.url), 'utf8');
    expect(findingsIn(run.stdout)).not.to.be.empty;
    for (const { id, block } of findingsIn(run.stdout)) {
      expect(block).to.match(/^warning: src\/shop\.ts:\d+:\d+ .*\n {2}.*\]\n {2}\S/);
      expect(manual).to.include(`| \`${id.split(' ')[1]}\` |`);
    }
  });

  it('estimates tokens by tool, dearest first', () => {
    const rows = [...run.stdout.matchAll(/^ *(\d+) {2}(shop\S+)$/gm)].map(([, tokens]) => Number(tokens));
    expect(rows).to.have.length(9);
    expect(rows).to.deep.equal(rows.toSorted((a, b) => b - a));
    expect(run.stdout).to.include(`about ${rows.reduce((a, b) => a + b)} tokens`);
  });

  it('fails on warnings only with --strict', async () => {
    expect([run.code, (await app.cli('check', 'src', '--strict')).code]).to.deep.equal([0, 1]);
  });

  it('warns of more tools than a provider takes, unless there is search', async () => {
    const methods = Array.from({ length: 129 }, (_, n) => `/** Reads. */ @McpTool() read${n}(): void {}`);
    app.write({
      'src/shop.ts': `import { McpTool } from '@class2mcp/core';\nexport class Shop {\n${methods.join('\n')}\n}`,
    });
    expect((await app.cli('check', 'src')).stdout).to.match(/129 tools.*OpenAI takes 128.*\[too-many-tools\]/);
    app.write({ 'class2mcp.config.json': { search: true } });
    await app.succeed(app.cli('check', 'src', '--strict'));
  });
});

// The snapshot is what 0.1.0 printed for the library. It is never written again: every later release must read it.
describe('class2mcp check --against', () => {
  const library = readFileSync(fixture('library.ts'), 'utf8');
  const snapshot = fixture('library-0.1.0.json');
  let app;
  const against = (edits, file = snapshot) => {
    const source = edits.reduce((text, [from, to]) => (expect(text).to.include(from), text.replace(from, to)), library);
    app.write({ 'src/library.ts': source });
    return app.cli('check', 'src', '--against', file);
  };
  before(() => (app = project({})));

  it('passes the code that the snapshot of 0.1.0 was made from', async () => {
    expect(await app.succeed(against([]))).to.include('No breaking changes');
  });

  it('passes changes that break nobody', async () => {
    await app.succeed(
      against([
        ["'new' | 'old'", "'new' | 'old' | 'top', page?: number"],
        ['{ field: string; equals: string }', '{ field?: string; equals: string | number }'],
        ["'in' | 'out'; due: Date | null", "'in'; due: Date; shelf: string"],
        ['Finds books.', 'Searches the catalogue.'],
        ["books/{id}' }) book(id:", "books/{isbn}' }) book(isbn:"],
        ['tone?: string', 'tone?: string, length?: string'],
      ]),
    );
  });

  it('names every change that breaks somebody', async () => {
    const { code, stdout } = await against([
      ["'new' | 'old'", "'new'"],
      ['equals: string }', 'equals: string; exact: boolean }'],
      ["'in' | 'out'; due", "'in' | 'out' | 'lost'; due"],
      ['name: string; shelves', 'shelves'],
      ['@McpTool() lend', 'lend'],
      ['library://hours', 'library://opening'],
      ['books/{id}', 'titles/{id}'],
      ['tone?: string', 'tone: string'],
    ]);
    const errors = findingsIn(stdout).filter(({ block }) => block.startsWith('error'));
    expect(code).to.equal(1);
    expect(errors.map(({ id, block }) => `${id}: ${block.match(/\n {2}(.*?) {2}\[/)[1]}`)).to.have.members([
      'library_find breaking-input: The argument sort no longer takes "old".',
      'library_find breaking-input: The argument filter.exact is now required.',
      'library_find breaking-output: The result\'s [].copies[].state may now be "lost".',
      "library_plan breaking-output: The result's name is no longer sent.",
      'library_find breaking-input: The argument filter.any[].exact is now required.',
      "library_plan breaking-output: The result's shelves[].name is no longer sent.",
      'library_lend removed-tool: This tool is no longer served.',
      'library://hours removed-resource: This resource is no longer served.',
      'library://books/{id} removed-resource: This resource is no longer served.',
      'library_review breaking-input: The argument tone is now required.',
    ]);
  });

  it("reads a snapshot that PowerShell's > saved as UTF-16", async () => {
    app.write({
      'saved.json': Buffer.from(`\ufeff${readFileSync(snapshot, 'utf8').replaceAll('\n', '\r\n')}`, 'utf16le'),
    });
    expect((await against([["'new' | 'old'", "'new'"]], 'saved.json')).stdout).to.match(/sort no longer takes "old"/);
  });

  it('refuses a file that is no snapshot, rather than pass everything', async () => {
    app.write({
      'empty.json': '',
      'cut.json': '{ "tools": [',
      'edited.json': { tools: [{ name: 'a', inputSchema: { type: 'Object' } }] },
      'odd.json': '{\n"tools": [{ "name": "a" }] }',
    });
    const expected = {
      'missing.json': /no such file/,
      'edited.json': /no valid "inputSchema"/,
      'empty.json': /no "tools"/,
      'package.json': /no "tools"/,
      'cut.json': /not valid JSON/,
      'odd.json': /odd\.json:2:.*\n.*inputSchema/,
    };
    for (const [file, pattern] of Object.entries(expected)) {
      await app.fails(['check', 'src', '--against', file], pattern, /invalid-snapshot/);
    }
  });
});

describe('class2mcp check of a route', () => {
  it('finds a secret in its return type, and passes over a type that it cannot read', async () => {
    const app = project({
      'src/users.ts': `import { Controller, Get } from '@nestjs/common';
import { Exclude } from 'class-transformer';
export class User { name = ''; password = ''; @Exclude() apiKey = ''; }
@Controller('users') export class Users {
  /** Lists. */
  @Get() async list(): Promise<User[]> { return []; }
  /** Streams. */
  @Get('all') async *all(): AsyncGenerator<User> {}
}`,
      'class2mcp.config.json': { expose: 'routes', routes: { url: 'http://127.0.0.1:1' } },
    });
    const stdout = await app.succeed(app.cli('check', 'src'));
    const findings = findingsIn(stdout);
    expect(findings.map(({ id }) => id)).to.deep.equal(['users_list secret-in-result']);
    expect(findings[0].block).to.match(/password looks like a secret.*@Exclude/s);
    expect(stdout).to.include('users_all');
  });
});

describe('class2mcp check, with a config', () => {
  const TSOA = {
    'node_modules/tsoa/package.json': { name: 'tsoa', main: 'index.js' },
    'node_modules/tsoa/index.js': 'exports.Route = exports.Post = exports.Body = () => () => {};',
    'node_modules/tsoa/index.d.ts':
      'export const Route: (path: string) => any, Post: (path: string) => any, Body: () => any;',
  };
  const source = `import { Body, Post, Route } from 'tsoa';
@Route('people') export class People {
  @Post('in') signIn(@Body() body: { email: string; password: string }): { accessToken: string } { return { accessToken: '' }; }
  @Post('note') note(@Body() body: { note: any }): { apiKey: string; salt: string } { return { apiKey: '', salt: '' }; }
  @Post('purge') purge(): void {}
}`;
  let app;
  const check = (config, ...flags) => {
    app.write({ 'class2mcp.config.json': { expose: 'routes', routes: { url: 'http://127.0.0.1:1' }, ...config } });
    return app.cli('check', 'src', ...flags);
  };
  before(() => (app = project({ ...TSOA, 'src/people.ts': source }, { manifest: { type: 'commonjs' } })));

  it('warns of a swept route that takes a password or hands out a token, and of what stops serve', async () => {
    const { stdout } = await check({ routes: undefined });
    expect(stdout).to.match(
      /takes a password \(password\) and hands out a token \(accessToken\).*\[credential-route\]/,
    );
    expect(stdout).to.match(/"serve" would stop here.*\[routes-missing\]/);
  });

  it('has each warning met from the config, and one finding switched off', async () => {
    const tools = {
      'People.signIn': { exposed: false },
      'People.purge': { description: 'Purges.', confirm: 'Sure?' },
      'People.note': {
        description: 'Notes.',
        args: { 'body.note': { schema: { type: 'string' } } },
        ignoreFindings: ['secret-in-result:apiKey', 'credential-route'],
      },
    };
    const findings = findingsIn((await check({ tools })).stdout);
    expect(findings.map(({ id }) => id)).to.deep.equal(['people_note secret-in-result']);
    expect(findings[0].block).to.include("result's salt");
  });

  it('fails, as build does, on a schema or an option that stops serve', async () => {
    const input = { type: 'object', properties: { grams: { type: 'number', exclusiveMinimum: true } } };
    const faults = [
      [{ tools: { 'People.purge': { input } } }, /invalid-schema/],
      [{ auth: { issuer: 'https://a.example/#x', resource: 'https://b.example' } }, /auth\.issuer/],
    ];
    for (const [config, pattern] of faults) {
      for (const { code, stderr } of [await check(config), await app.cli('build', 'src', '--out', 'src/catalog.ts')]) {
        expect(code, stderr).to.equal(1);
        expect(stderr).to.match(pattern);
      }
    }
  });
});
