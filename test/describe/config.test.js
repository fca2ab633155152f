import { join } from 'node:path';
import { expect } from 'chai';
import { command, project, projectAt, root } from '../support/project.js';

const notes = {
  'src/notes.ts': `import { McpTool, Tool } from '@class2mcp/core';
export class Notes {
  /** From JSDoc. */
  @McpTool({ description: 'From McpTool.' }) @Tool({ description: 'From Tool.' }) save(): void {}
}`,
};
const order = { parsers: { description: ['jsdoc', '...'] } };
const yaml = "parsers:\n  description: [jsdoc, '...']\n";
const described = async (app, ...args) => (await app.list(...args)).tools[0].description;

describe('the config', () => {
  const sources = {
    'JSON with a BOM, CRLF, a comment and a trailing comma': {
      'class2mcp.config.json': '\ufeff{\r\n // ours\r\n "parsers": { "description": ["JavaDoc",] },\r\n}',
    },
    'YAML in UTF-16, named in capitals': { 'Class2MCP.config.YML': Buffer.from(`\ufeff${yaml}`, 'utf16le') },
    TypeScript: {
      'class2mcp.config.ts': `import { defineConfig } from '@class2mcp/core';
export default defineConfig(${JSON.stringify(order)});`,
    },
    CommonJS: { 'class2mcp.config.cjs': `module.exports = ${JSON.stringify(order)};` },
    'application.yml, nested': {
      'application.yml': 'plugin:\n  mcp:\n    tool: { enabled: true }\n    parser:\n      des: [JAVADOC, TOOL]\n',
    },
    'application.yml, dotted and with commas': {
      'application.yml':
        'server.port: 1\n---\nplugin.mcp.scope: CUSTOM\nplugin.mcp.parser.des: ${NOT_SET:JAVADOC}, TOOL',
    },
  };
  for (const [title, files] of Object.entries(sources)) {
    it(`is read from ${title}`, async () => {
      expect(await described(project({ ...notes, ...files }))).to.equal('From JSDoc.');
    });
  }

  it("is read from package.json, beside an application.yml that is not Server2MCP's", async () => {
    const app = project(
      { ...notes, 'application.yml': 'v: @project.version@\nspring.ai.mcp: {}' },
      { manifest: { class2mcp: order } },
    );
    expect(await described(app)).to.equal('From JSDoc.');
  });

  it('is the one that --config names, and its paths start at its folder', async () => {
    const app = project({ ...notes, 'conf/other.yaml': `${yaml}scan: [../src]`, 'class2mcp.config.json': {} });
    const { tools } = JSON.parse(await app.succeed(app.cli('list', '--json', '--config', 'conf/other.yaml')));
    expect(tools[0].description).to.equal('From JSDoc.');
    await app.fails(['list', '--config', 'gone.json'], /gone\.json/, /config-not-found/);
  });

  it('is found from the scanned path when the command starts outside any package', async () => {
    const app = project({ ...notes, 'class2mcp.config.json': order });
    const outside = projectAt(join(root, '..'));
    expect(await outside.succeed(outside.node(command, 'list', join(app.dir, 'src')))).to.include('From JSDoc.');
  });

  it("is the scanned package's when the top of a monorepo has none", async () => {
    const app = project({
      'packages/api/package.json': { name: 'api', type: 'module' },
      'packages/api/src/notes.ts': notes['src/notes.ts'],
      'packages/api/class2mcp.config.json': order,
    });
    expect(await app.succeed(app.cli('list', 'packages/api/src'))).to.include('From JSDoc.');
  });

  it("may have Server2MCP's keys under any name that --config gives", async () => {
    const app = project({ ...notes, 'mcp.yml': 'plugin:\n  mcp:\n    enabled: on\n    parser.des: JAVADOC' });
    expect(await described(app, '--config', 'mcp.yml')).to.equal('From JSDoc.');
  });

  it('is overridden by code, which is checked too', async () => {
    const app = project({
      ...notes,
      'class2mcp.config.json': { ...order, scan: ['src'], naming: 'method' },
      'main.js': `import { createMcpApp } from '@class2mcp/core';
const [{ name, description }] = (await createMcpApp({ parsers: { description: ['tool'] } })).tools;
console.log(name, description, await createMcpApp({ limit: {} }).catch((error) => error.message));`,
    });
    expect(await app.succeed(app.node('main.js'))).to.match(/^save From Tool\. .*"limit".*Did you mean "limits"/s);
  });
});

describe('a wrong config', () => {
  const mistakes = {
    'an unknown key': [{ 'class2mcp.config.json': { parser: {} } }, /config\.json:2:3\n.*\n.*Did you mean "parsers"/],
    'a nested one': [{ 'class2mcp.config.yaml': 'limits:\n  timeout: 5' }, /config\.yaml:2:3\n.*\n.*"timeoutMs"\?/],
    'a wrong value': [{ 'class2mcp.config.yaml': '\nexpose: all' }, /config\.yaml:2:1\n.*"expose".*"routes"/],
    'mistakes in code': [
      { 'class2mcp.config.js': `export default {\n  limits: {\n    maxDept: 1 },\n  services: [undefined] };` },
      /config\.js:4:3\n.*"services\[0]".*\n.*import each other[^]*config\.js:3:5\n.*\n.*"maxDepth"\?/,
    ],
    'values as people type them': [
      { 'class2mcp.config.yaml': 'version: 1.0\nexpose: Public\nlimits: { timeoutMs: 5s }' },
      /Put it in quotes[^]*Did you mean "public"[^]*without quotes or a unit/,
    ],
    'a no-break space': [{ 'class2mcp.config.yaml': 'name:\u00a0shop\nscan: [src]' }, /no-break space/],
    'two instances of one class': [
      { 'class2mcp.config.js': 'class Db {}\nexport default { services: [new Db(), new Db()] };' },
      /Db\n.*two instances/,
    ],
    'an await that never ends': [{ 'class2mcp.config.js': 'await new Promise(() => {});' }, /load-unfinished/],
    'an exit of its own': [{ 'class2mcp.config.js': 'process.exit(0);' }, /load-unfinished/],
    'broken JSON': [{ 'class2mcp.config.json': '{\n"a" 1}' }, /config\.json:2:5\n.*not valid JSON/],
    'broken YAML': [{ 'class2mcp.config.yml': 'a: [b\nc: d' }, /config\.yml:2:\d+\n.*not valid YAML/],
    'a repeated key': [{ 'class2mcp.config.json': '{"exclude":["*"],\n"exclude":[]}' }, /config\.json:2:1\n.*twice/],
    'no export': [{ 'class2mcp.config.js': 'export const a = 1;' }, /config\.js\n.*does not export/],
    'an unknown parser': [
      { 'class2mcp.config.yaml': 'parsers:\n  parameter:\n    - jsdocs' },
      /config\.yaml:3:7\n.*\n.*Did you mean "jsdoc"\? The known ids are mcptool, /,
    ],
    'two files': [
      { 'class2mcp.config.json': {}, 'application.yml': 'plugin.mcp.enabled: true' },
      /application\.yml and class2mcp\.config\.json/,
    ],
    'an unknown Server2MCP key': [
      { 'application.yml': 'plugin:\n  mcp:\n    scop: a' },
      /yml:3:5.*"plugin.mcp.scope"/s,
    ],
  };
  for (const [title, [files, pattern]] of Object.entries(mistakes)) {
    it(`with ${title} names the place and the fix`, () => project(files).fails(['list', 'src'], pattern));
  }
});
