// npm run bench -- [NAME] [options]: installs and builds, then runs bench/NAME.js, or compare.js if there is no name.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fromBench, ROOT, TSC } from './driver/paths.js';

function node(...args) {
  const { status } = spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

const given = process.argv.slice(2);
const [name, ...options] = given[0]?.startsWith('-') === false ? given : ['compare', ...given];
const names = readdirSync(fromBench())
  .filter((file) => file.endsWith('.js') && file !== 'run.js')
  .map((file) => file.slice(0, -'.js'.length));
if (!names.includes(name)) {
  console.error(`There is no benchmark "${name}". The benchmarks are ${names.join(', ')}.`);
  process.exit(2);
}

node(join(ROOT, 'scripts/install.js'), 'bench');
node(TSC, '-b');
for (const script of ['bundle', 'commonjs', 'declarations']) node(join(ROOT, `scripts/${script}.js`));
node(fromBench(`${name}.js`), ...options);
