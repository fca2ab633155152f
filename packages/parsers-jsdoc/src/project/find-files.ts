import { existsSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { ProjectError } from '@class2mcp/core/internal';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import type { Tsconfig, Tsconfigs } from '../compiler/tsconfig.js';
import { contains, isDeclarationFile, isSkipped } from './packages.js';

const TYPESCRIPT = /\.([cm]?ts|tsx)$/;
const JAVASCRIPT = /\.[cm]?js$/;
const SKIPPED_FOLDERS = '**/{node_modules,test,tests,__tests__,__mocks__,__fixtures__}/**';

const slashed = (path: string): string => path.replaceAll(sep, '/');
const statOf = (path: string): Stats | undefined => (existsSync(path) ? statSync(path) : undefined);

/** Folder by folder in the order of the names, which is the order of the tools. */
function filesBelow(folder: string): string[] {
  const keyed = globSync('**/*.{ts,tsx,mts,cts,js,mjs,cjs}', { cwd: folder, ignore: SKIPPED_FOLDERS }).map((path) =>
    path.replaceAll('/', '\0'),
  );
  return keyed
    .toSorted()
    .map((key) => join(folder, ...key.split('\0')))
    .filter((file) => !isSkipped(file, folder));
}

/** Splits a glob after its longest part that exists, since a real folder's name may hold `[` or `(`. */
function splitGlob(glob: string): { base: string; matches(file: string): boolean } {
  let base = glob;
  while (!statOf(base)) base = dirname(base);
  const pattern = slashed(relative(base, glob));
  const matches = pattern ? picomatch([pattern, `${pattern}/**`], { dot: true }) : () => true;
  return { base, matches: (file) => contains(base, file) && matches(slashed(relative(base, file)) || '.') };
}

const exclusions = new WeakMap<Tsconfig, ((file: string) => boolean)[]>();

function isExcluded(config: Tsconfig, file: string): boolean {
  if (config.files.has(file)) return false;
  if (!exclusions.has(config)) {
    const { outDir } = config.options;
    const built = outDir && !contains(outDir, config.folder) ? [outDir] : [];
    const globs = [...config.exclude, ...built].map(splitGlob);
    exclusions.set(
      config,
      globs.map((glob) => (path) => glob.matches(path)),
    );
  }
  return exclusions.get(config)!.some((matches) => matches(file));
}

function isSource(file: string): boolean {
  return (TYPESCRIPT.test(file) || JAVASCRIPT.test(file)) && !isDeclarationFile(file);
}

function search(path: string, configs: Tsconfigs): string[] {
  const glob = splitGlob(path);
  if (!statOf(glob.base)?.isDirectory()) return [];
  const files = filesBelow(glob.base)
    .filter((file) => isSource(file) && glob.matches(file))
    .map((file) => realpathSync(file))
    .filter((file) => !isExcluded(configs.of(file), file));
  const typed = new Set(files.filter((file) => TYPESCRIPT.test(file)).map((file) => file.replace(TYPESCRIPT, '')));
  // Beside TypeScript, JavaScript is build output or tooling, unless the tsconfig takes it in.
  const isWanted = (file: string): boolean =>
    !typed.has(file.replace(JAVASCRIPT, '')) && (typed.size === 0 || configs.of(file).files.has(file));
  return files.filter((file) => TYPESCRIPT.test(file) || isWanted(file));
}

function nothingAt(path: string): ProjectError {
  const stat = statOf(path);
  const message = stat?.isFile()
    ? `${basename(path)} is not a TypeScript or JavaScript source file.`
    : stat || picomatch.scan(slashed(path)).isGlob
      ? 'No source file matches this path. Tests, dot-folders and what tsconfig.json excludes are skipped.'
      : 'There is no such file or folder.';
  const fix =
    'Name the files, folders or globs that hold your classes. Where sources are not deployed, run "class2mcp build" and pass its catalog.';
  return new ProjectError({ code: 'no-sources', location: { file: path }, message, fix });
}

/** The real path of each source file, and whether it was named by itself. Such a file is never skipped. */
export function findFiles(paths: string[], configs: Tsconfigs): Map<string, { named: boolean }> {
  const found = new Map<string, { named: boolean }>();
  for (const path of paths) {
    const named = statOf(path)?.isFile() ?? false;
    const files = named ? [realpathSync(path)].filter(isSource) : search(path, configs);
    if (files.length === 0) throw nothingAt(path);
    for (const file of files) if (named || !found.has(file)) found.set(file, { named });
  }
  return found;
}
