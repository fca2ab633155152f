import { join } from 'node:path';
import { inspect } from 'node:util';
import { createBridge } from '@class2mcp/bridge';
import { expect } from 'chai';
import { onCleanup } from '../support/lifetime.js';
import { project } from '../support/project.js';
import { open, rejection, unruly, unrulyHttp } from './servers.js';

const configOf = async (content) => {
  const bridge = await createBridge({ file: join(project({ 'mcp.json': content }).dir, 'mcp.json') });
  return bridge.config().config.mcpServers;
};

/** What the bridge shows of a server, without starting it. */
async function shown(config) {
  const bridge = await createBridge({ mcpServers: { one: { ...config, disabled: true } } });
  return bridge.service('one').service;
}

describe("the bridge's config", () => {
  before(() => {
    process.env.BRIDGE_TEST_KEY = 'from-the-environment';
    onCleanup(() => delete process.env.BRIDGE_TEST_KEY);
  });

  it('is the same however an editor saved it', async () => {
    const server = '{ "café": { "command": "npx", "args": ["-y", "x"], "disabled": true } }';
    const plain = `{\n"mcpServers": ${server}\n}`;
    const forms = [
      `\uFEFF${plain.replaceAll('\n', '\r\n')}`,
      Buffer.from(`\uFEFF${plain}`, 'utf16le'),
      `{ // VS Code\n"inputs": [], "servers": ${server.replace('"command"', '"type": "stdio", "command"')}, }`,
      `{ "editor.tabSize": 2, "mcp": { "servers": ${server} } }`,
      plain.replace('"disabled": true', '"enabled": false'),
      `{ "McpServers": ${server.replace('"command"', '"autoApprove": [], "Command"')} }`,
    ];
    const expected = { café: { command: 'npx', args: ['-y', 'x'], disabled: true } };
    for (const form of [plain, ...forms]) expect(await configOf(form)).to.eql(expected);
  });

  it('fills in variables, and starts from the workspace folder', async () => {
    const config = {
      ...unruly({}, '${env:BRIDGE_TEST_KEY}', '${workspaceFolder}${/}a', '${HOME}', 3),
      envFile: '.env',
    };
    const { dir } = project({
      '.vscode/mcp.json': { servers: { one: { ...config, env: { B: 'b-${env:BRIDGE_TEST_KEY}' } } } },
      '.env': 'A="from a file"\r\nB=overridden\r\n',
    });
    const { ask } = await open(undefined, {}, { file: join(dir, '.vscode/mcp.json') });
    const { args, env, cwd } = await ask('one', 'process');
    expect(args).to.eql(['from-the-environment', join(dir, 'a'), '${HOME}', '3']);
    expect([env.A, env.B, cwd]).to.eql(['from a file', 'b-from-the-environment', dir]);
  });

  it('fails only the server whose variable has no value', async () => {
    const servers = { unset: unruly({}, '${env:BRIDGE_TEST_UNSET}'), asks: unruly({}, '${input:key}'), good: unruly() };
    const { bridge, metadata } = await open(servers);
    expect(metadata('unset').errorMessage).to.match(/BRIDGE_TEST_UNSET is not set/);
    expect(metadata('asks').errorMessage).to.match(/input:key/);
    expect(Object.keys(servers).filter(bridge.isConnected)).to.eql(['good']);
  });

  it('fails each faulty entry of a file alone, with its line, and quotes no value', async () => {
    const { dir } = project({
      'mcp.json': `{ "mcpServers": {
        "a": { "command": "x", "args": "--key swordfish" },
        "b": { "url": "unix:///swordfish.sock" },
        "c": { "command": "x", "url": "http://127.0.0.1" },
        "d": { "command": "x", "environment": {} },
        "e": { "url": "http://127.0.0.1", "type": "websocket" },
        "f": { "command": "x", "env": ["A=swordfish"] },
        "g": null,
        "good": ${JSON.stringify(unruly())} } }`,
    });
    const { bridge, run } = await open({}, {}, { file: join(dir, 'mcp.json') });
    const failed = bridge.services().services.filter(({ status }) => status === 'disconnected');
    const reasons = failed.map(({ stateMetadata }) => stateMetadata.errorMessage).join('\n');
    expect(reasons.match(/(?<=mcp\.json:)\d+/g)).to.eql(['2', '3', '4', '5', '6', '7', '8']);
    expect(inspect(bridge.services(), { depth: null })).not.to.contain('swordfish');
    expect((await run('b', 'any')).text).to.match(/"url" must be an http/);
    expect((await run('good', 'echo', { a: 1 })).text).to.equal('{"a":1}');
  });

  it('refuses all the faulty entries that are given in code, at once', async () => {
    const authProvider = { tokens() {}, clientInformation() {} };
    const url = 'http://127.0.0.1/mcp';
    const mcpServers = {
      a: { args: [] },
      b: { command: 'x', authProvider },
      c: { url, authorize() {} },
      d: { url, authProvider: {} },
    };
    const { code, message } = await rejection(createBridge({ mcpServers }));
    expect([code, message.match(/(?<=Server ")\w/g)]).to.eql(['bridge-config-invalid', ['a', 'b', 'c', 'd']]);
  });

  it('refuses a file that is missing, broken or without servers, and options that it does not know', async () => {
    expect((await rejection(createBridge({ file: 'no-such.json' }))).code).to.equal('bridge-config-unreadable');
    expect((await rejection(configOf('{ "mcpServers": {'))).message).to.match(
      /mcp\.json:1:\d+\s+This is not valid JSON/,
    );
    expect((await rejection(configOf(''))).message).to.match(/lists no servers/);
    expect((await rejection(createBridge({ servers: {} }))).message).to.match(/no option "servers"/);
    for (const lifecycle of [{ heartbeatMs: 0 }, { timeoutMs: 2 ** 31 }, { heartbeat: 5 }]) {
      expect((await rejection(createBridge({ lifecycle }))).code).to.equal('bridge-config-invalid');
    }
  });

  it('tells the runtime and the package from the command', async () => {
    for (const [line, transportType, packageName] of [
      ['npx -y @scope/server@1 /data', 'stdio_node', '@scope/server@1'],
      ['npx --package=tools serve', 'stdio_node', 'tools'],
      ['uvx --python 3.12 mcp-server-git', 'stdio_python', 'mcp-server-git'],
      ['uvx --from some-package serve', 'stdio_python', 'some-package'],
      ['C:\\Python\\Python.EXE server.py', 'stdio_python', null],
      ['cmd /c npx -y server', 'stdio_shell', 'server'],
      ['./start.sh', 'stdio_shell', null],
      ['docker run -i image', 'stdio', null],
    ]) {
      const [command, ...args] = line.split(' ');
      expect(await shown({ command, args }), line).to.include({ transportType, packageName, status: 'disconnected' });
    }
  });

  it('masks what may be secret in arguments, and keeps the rest', async () => {
    for (const [given, masked] of [
      ['--api-key|abc|--port|80', '--api-key|***|--port|80'],
      ['--token=abc|--root=/data', '--token=***|--root=/data'],
      ['-e|GITHUB_PAT=abc|-e|MODE=fast', '-e|GITHUB_PAT=***|-e|MODE=fast'],
      ['--header|Authorization: Bearer abc', '--header|***'],
      ['postgres://ann:p@ss@db/shop?sslkey=abc', 'postgres://***@db/shop?***'],
      ['postgres://ann:p/ss@db/shop', 'postgres://***@db/shop'],
      ['-c|env A_SECRET="a b" run --password abc --fast', '-c|env A_SECRET=*** run --password *** --fast'],
      ['-c|API_KEY=abc run', '-c|API_KEY=***'],
      ['--config|{"apiKey":"abc","region":"eu"}', '--config|{"apiKey":***,"region":"eu"}'],
      ['${env:HOME}/data', '***/data'],
    ]) {
      expect((await shown({ command: 'x', args: given.split('|') })).args.join('|')).to.equal(masked);
    }
  });

  it("sends a URL's credentials and the headers, and shows neither", async () => {
    const token = `Basic ${btoa('ann:p@ssw0rd!')}`;
    const { url } = await unrulyHttp({ token });
    const { bridge, ask, metadata, run } = await open({
      good: { url: url.replace('//', '//ann:p%40ssw0rd!@'), headers: { 'X-Key': '${env:BRIDGE_TEST_KEY}' } },
      refused: { url: `${url}?key=in-the-query`, headers: { Authorization: 'Bearer in-the-header' } },
      broken: { url, headers: { 'X-Key': 'line\nbreak' } },
    });
    expect(await ask('good', 'headers')).to.include({ authorization: token, 'x-key': 'from-the-environment' });
    expect(metadata('refused').errorMessage).to.match(/401/);
    expect(metadata('broken').errorMessage).to.match(/"X-Key"/);
    const quoted = await run('good', 'refuse', { message: `${token} p@ssw0rd! from-the-environment` });
    const all = inspect([bridge, bridge.services(), bridge.config(), bridge.health('refused'), quoted], { depth: 20 });
    expect(all).not.to.match(/ssw0rd|in-the-|from-the-|break|YW5u/);
  });
});
