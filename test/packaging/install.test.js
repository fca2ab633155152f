import { join } from 'node:path';
import { expect } from 'chai';
import { expectWorking, greeter, outside, packAll, QUIET, tool } from './outside.js';

describe('the packed tarballs', function () {
  this.timeout(600_000);
  let tarballs;
  before(async () => (tarballs = await packAll()));

  it('install with npm, outside the checkout and beside typeorm 0.3, which is strict about its peers', async () => {
    const app = outside(greeter({ dependencies: { typeorm: '~0.3.20' } }));
    await app.succeed(app.exec('npm', ['install', ...QUIET, '--ignore-scripts', ...Object.values(tarballs)]));
    await expectWorking(app);
  });

  for (const manager of ['pnpm', 'yarn']) {
    it(`install with ${manager} add, with no overrides`, async () => {
      const app = outside(greeter());
      const needed = ['core', 'cli', 'bridge', 'parsers-decorators', 'parsers-jsdoc'].map(
        (name) => tarballs[`@class2mcp/${name}`],
      );
      // yarn takes a tarball from its cache by its name and version, and reads no registry from npm's own files.
      const registry = (await app.succeed(app.exec('npm', ['config', 'get', 'registry']))).trim();
      const flags = manager === 'yarn' ? ['--cache-folder', '.cache', '--registry', registry] : ['--prefer-offline'];
      await app.succeed(app.exec(tool(manager), ['add', ...flags, ...needed]));
      await expectWorking(app);
    });
  }

  it("install with pnpm, and find a workspace's plugin but not a dependency's dependency", async () => {
    const ours = Object.entries(tarballs).filter(([name]) => !/login|redis/.test(name));
    const dependencies = {
      ...Object.fromEntries(ours.map(([name, file]) => [name, `file:${file}`])),
      near: 'workspace:*',
    };
    const plugin = (name, more) => ({
      [`${name}/package.json`]: { name, version: '1.0.0', class2mcp: { plugins: { [name]: './parser.js' } }, ...more },
      [`${name}/parser.js`]: `module.exports = { parseDescription: () => ({ title: '${name}' }) };`,
    });
    const app = Object.entries(greeter({ dependencies })).map(([path, content]) => [`app/${path}`, content]);
    const workspace = outside({
      'package.json': { private: true },
      'pnpm-workspace.yaml': 'packages: [app, near, far]',
      ...Object.fromEntries(app),
      ...plugin('near', { dependencies: { far: 'workspace:*' } }),
      ...plugin('far'),
    });
    await workspace.succeed(workspace.exec(tool('pnpm'), ['install', '--prefer-offline', '--no-frozen-lockfile']));
    const inApp = workspace.at('app');
    await expectWorking(inApp);
    const listed = inApp.exec(join(inApp.dir, 'node_modules/.bin/class2mcp'), ['list', 'src', '--json']);
    expect(JSON.parse(await inApp.succeed(listed)).tools[0].title).to.equal('near');
  });

  it('pass publint and attw', async () => {
    expect(Object.keys(tarballs)).to.have.length(7);
    const here = outside();
    for (const [name, file] of Object.entries(tarballs)) {
      await here.succeed(here.exec(tool('publint'), ['run', file, '--strict']));
      // The command exports no code, and so has no types.
      if (name.endsWith('/cli')) continue;
      await here.succeed(here.exec(tool('attw'), [file, '--profile', 'esm-only', '--no-definitely-typed']));
    }
  });
});
