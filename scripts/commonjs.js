// Adds what Jest needs to the build: it cannot `require` an ES module, as Node itself can. core and
// parsers-decorators read the user's classes, so they get a CommonJS twin that runs inside Jest's sandbox. The other
// packages get a file that loads them outside it. Node and bundlers use neither.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const LOADER = join(root, 'scripts/jest-require.cjs');

/** `from` is the folder in `dist` that has the package's ES modules. */
function buildTwin(name, from) {
  const [dist, twin] = [join(root, 'packages', name, 'dist'), join(root, 'packages', name, 'dist/commonjs')];
  const stamp = join(twin, 'package.json');
  const inputs = [join(dist, '.tsbuildinfo'), LOADER, join(root, 'scripts/bundle.js'), fileURLToPath(import.meta.url)];
  if (existsSync(stamp) && inputs.every((file) => statSync(file).mtimeMs < statSync(stamp).mtimeMs)) return;
  rmSync(twin, { recursive: true, force: true });
  const source = join(dist, from);
  const paths = readdirSync(source, { recursive: true }).filter((each) => each.endsWith('.js'));
  const options = `--ignoreConfig --allowJs --noCheck --noResolve --target es2023 --module commonjs --removeComments`;
  const places = ['--rootDir', source, '--outDir', twin, ...paths];
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, ...options.split(' '), ...places], { cwd: source, stdio: 'inherit' });
  for (const path of paths) {
    const file = join(twin, path);
    const loader = `./${relative(dirname(file), join(twin, 'jest-require.cjs')).replaceAll(sep, '/')}`;
    const code = readFileSync(file, 'utf8').replaceAll('import.meta.url', '__filename');
    writeFileSync(file, code.replace('"use strict";', `$& require = require("${loader}").requireFor(require);`));
  }
  copyFileSync(LOADER, join(twin, 'jest-require.cjs'));
  writeFileSync(stamp, '{ "type": "commonjs" }\n');
}

function writeOutsideLoader(name) {
  const dist = join(root, 'packages', name, 'dist');
  copyFileSync(LOADER, join(dist, 'jest-require.cjs'));
  const code = `module.exports = require('./jest-require.cjs').requireOutside(require.resolve('./index.js'));\n`;
  writeFileSync(join(dist, 'index.cjs'), code);
  writeFileSync(join(dist, 'index.d.cts'), `export * from './index.js';\n`);
}

buildTwin('core', 'bundle');
buildTwin('parsers-decorators', '.');
for (const name of ['bridge', 'login', 'redis']) writeOutsideLoader(name);
