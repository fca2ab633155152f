import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLI, fromBench, TSC } from '../driver/paths.js';
import { CONTROLLER, EXTRA_SERVICE, serviceSource } from './class2mcp-sources.js';
import { EXTRA_TOOLS, indexSource, toolsSource } from './peer-sources.js';

const TOOLS_PER_FILE = 5;

/** Stands for each generated dependency's, so that they are of a real size. */
const REAL_MANIFEST = JSON.parse(readFileSync(fromBench('node_modules/express/package.json'), 'utf8'));

const TSCONFIG = {
  compilerOptions: {
    target: 'es2022',
    module: 'nodenext',
    strict: true,
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
    skipLibCheck: true,
    types: ['node'],
    rootDir: 'src',
    outDir: 'dist',
  },
  include: ['src'],
};

function filesOf({ tools, extras, controller, dependencies = 0 }) {
  const groups = Array.from({ length: tools / TOOLS_PER_FILE }, (_, file) =>
    Array.from({ length: TOOLS_PER_FILE }, (_, place) => file * TOOLS_PER_FILE + place),
  );
  const services = groups.map((numbers, n) => [`src/warehouse-${n}.service.ts`, serviceSource(numbers)]);
  const peers = groups.map((numbers, n) => [`warehouse-${n}.js`, toolsSource(numbers)]);
  if (extras) {
    services.push(['src/extra.service.ts', EXTRA_SERVICE]);
    peers.push(['extra.js', EXTRA_TOOLS]);
  }
  if (controller) services.push(['src/orders.controller.ts', CONTROLLER]);
  const names = Array.from({ length: dependencies }, (_, n) => `library-${n}`);
  const manifest = {
    name: 'orders',
    version: '1.0.0',
    type: 'module',
    dependencies: Object.fromEntries(names.map((name) => [name, '1.0.0'])),
  };
  return [
    ['package.json', JSON.stringify(manifest)],
    ['tsconfig.json', JSON.stringify(TSCONFIG)],
    ...services,
    ...peers.map(([file, text]) => [`peers/${file}`, text]),
    ['peers/index.js', indexSource(peers.map(([file]) => file))],
    ...names.map((name) => [`node_modules/${name}/package.json`, JSON.stringify({ ...REAL_MANIFEST, name })]),
  ];
}

function write(name, options) {
  const folder = fromBench('tmp', name);
  rmSync(folder, { recursive: true, force: true });
  for (const [file, text] of filesOf(options)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  return folder;
}

/** Writes a project of that many tools, and returns its folder. */
export const sourceProject = (options) => write(`source-${Object.values(options).join('-')}`, options);

const built = new Map();

/** As `sourceProject`, then `class2mcp build` and `tsc`: once a run, so that it is never stale. */
export function builtProject(options) {
  const name = `built-${options.tools}${options.extras ? '-extras' : ''}${options.controller ? '-controller' : ''}`;
  if (!built.has(name)) {
    const cwd = write(name, options);
    execFileSync(process.execPath, [CLI, 'build', 'src', '--out', 'src/catalog.ts'], { cwd, stdio: 'pipe' });
    execFileSync(process.execPath, [TSC], { cwd, stdio: ['ignore', 2, 2] });
    built.set(name, cwd);
  }
  return built.get(name);
}
