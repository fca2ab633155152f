// Finds a project's framework, sources and entry file. It reads files, and runs none.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { foldersUp, isRecord, ProjectError, readJsonFile, readTextFile } from '@class2mcp/core/internal';
import { globSync } from 'tinyglobby';

/** Each framework, by the packages that show it. */
const FRAMEWORKS: Record<string, string[]> = {
  Nest: ['@nestjs/core'],
  'routing-controllers': ['routing-controllers'],
  tsoa: ['tsoa', '@tsoa/runtime'],
  'Ts.ED': ['@tsed/platform-http', '@tsed/platform-express', '@tsed/platform-koa', '@tsed/common'],
  LoopBack: ['@loopback/rest'],
  'inversify-express-utils': ['inversify-express-utils'],
};

const SOURCE_FOLDERS = ['src', 'source', 'server', 'app', 'api', 'lib'];
const NOT_SOURCES = ['**/{node_modules,dist,build,coverage,test,tests,__tests__}/**', '**/*.{d,test,spec,e2e-spec}.*'];
/** The likeliest first. */
const ENTRY_NAMES = ['main', 'index', 'server', 'app'];
const START_SCRIPTS = ['start', 'dev', 'start:dev', 'serve', 'start:prod'];
const LISTENS = /\.listen\s*\(/;

export interface Survey {
  /** The folder of package.json. The paths below are relative to it, with `/`. */
  root: string;
  name: string | undefined;
  /** None for a project of plain services. */
  framework: string | undefined;
  scan: string;
  entry: string | undefined;
}

function jsonIn(file: string): Record<string, unknown> {
  const value = existsSync(file) ? readJsonFile(file, 'invalid-config').value : undefined;
  return isRecord(value) ? value : {};
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);
const stemOf = (path: string): string => path.replace(/\.[cm]?[jt]s$/, '');

/** The source files that the scripts and `main` name, directly or by their compiled form, such as dist/server.js. */
function startedByScripts({ scripts, main }: Record<string, unknown>, files: string[]): string[] {
  const commands = [...START_SCRIPTS.map((name) => (isRecord(scripts) ? scripts[name] : undefined)), main];
  const words = commands.flatMap((command) => textOf(command)?.split(/[\s'"=]+/) ?? []);
  return words.flatMap((word) => {
    const stem = stemOf(posix.normalize(word));
    const below = /^(?:dist|build|out|lib)\/(.+)/.exec(stem)?.[1];
    const isNamed = (file: string): boolean =>
      (stem !== word && stemOf(file) === stem) || [stemOf(file), stemOf(file).replace(/^[^/]+\//, '')].includes(below!);
    return files.find(isNamed) ?? [];
  });
}

function findEntry(
  root: string,
  scan: string,
  manifest: Record<string, unknown>,
  declared?: string,
): string | undefined {
  const patterns = [posix.join(scan, '**/*.{ts,mts,cts}'), '*.{ts,mts,cts}'];
  const files = globSync(patterns, { cwd: root, ignore: NOT_SOURCES }).toSorted(
    (a, b) => a.split('/').length - b.split('/').length || a.localeCompare(b, 'en'),
  );
  const listens = (file: string): boolean => LISTENS.test(readTextFile(join(root, file)));
  const started = startedByScripts(manifest, files);
  const usual = ENTRY_NAMES.flatMap((name) => files.filter((file) => stemOf(file) === posix.join(scan, name)));
  // A script may preload another file, or run a migration first.
  const named = started.find((file) => listens(file) || usual.includes(file)) ?? started[0];
  return (
    files.find((file) => stemOf(file) === declared) ?? named ?? usual.find(listens) ?? files.find(listens) ?? usual[0]
  );
}

export function surveyProject(start: string): Survey {
  const root = foldersUp(start).find((folder) => existsSync(join(folder, 'package.json')));
  if (!root) {
    const fix = "Run this in the project's folder, or name that with --cwd.";
    throw new ProjectError({ code: 'no-project', message: 'There is no package.json here or above.', fix });
  }
  const manifest = jsonIn(join(root, 'package.json'));
  const packages = [manifest.dependencies, manifest.devDependencies].filter(isRecord).flatMap(Object.keys);
  const framework = Object.keys(FRAMEWORKS).find((key) => FRAMEWORKS[key]!.some((name) => packages.includes(name)));

  const nest = framework === 'Nest' ? jsonIn(join(root, 'nest-cli.json')) : {};
  const folders = [textOf(nest.sourceRoot), ...SOURCE_FOLDERS].filter((folder) => folder !== undefined);
  const scan = posix.normalize(folders.find((folder) => existsSync(join(root, folder))) ?? '.');
  const declared = framework === 'Nest' ? posix.join(scan, textOf(nest.entryFile) ?? 'main') : undefined;
  // LoopBack's boot finds only compiled controllers.
  const compiled = packages.includes('@loopback/boot') ? (textOf(manifest.main) ?? 'dist/index.js') : undefined;
  const entry = framework && (compiled ?? findEntry(root, scan, manifest, declared));
  return { root, name: textOf(manifest.name), framework, scan, entry };
}
