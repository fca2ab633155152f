// Also runs in Node's hooks thread, so it imports nothing of the compiler or of core.
import { realpathSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';

/** tsconfig's `paths`, with absolute targets. */
export type Aliases = Record<string, string[]>;

const EXTENSIONS = ['.ts', '.tsx', '.js', '.json'];

export function isTypeScript(file: string): boolean {
  return /\.([cm]?ts|tsx)$/.test(file);
}

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    // A path through a file, as `a.ts/index.ts` is.
    return false;
  }
}

/** The file that a path means. From TypeScript, `a.js` is `a.ts` even if a build has left an `a.js` beside it. */
function fileAt(path: string, fromTypeScript: boolean): string | undefined {
  const sources = /\.[cm]?jsx?$/.test(path) ? [path.replace(/js(x?)$/, 'ts$1'), path.replace(/\.js$/, '.tsx')] : [];
  const exact = fromTypeScript ? [...sources, path] : [path, ...sources];
  const completed = [path, join(path, 'index')].flatMap((start) => EXTENSIONS.map((extension) => start + extension));
  const found = [...exact, ...completed].find(isFile);
  return found && realpathSync(found);
}

function aliasTargets(specifier: string, aliases: Aliases): string[] {
  if (Object.hasOwn(aliases, specifier)) return aliases[specifier]!;
  const matches = Object.entries(aliases).flatMap(([pattern, targets]) => {
    const [prefix = '', suffix] = pattern.split('*');
    if (suffix === undefined || !specifier.startsWith(prefix) || !specifier.slice(prefix.length).endsWith(suffix))
      return [];
    const middle = specifier.slice(prefix.length, specifier.length - suffix.length);
    return [{ prefix, paths: targets.map((target) => target.replace('*', () => middle)) }];
  });
  return matches.toSorted((a, b) => b.prefix.length - a.prefix.length).flatMap(({ paths }) => paths);
}

/** The project's file that an import means, as the compiler sees it. None leaves it to Node. */
export function resolveSource(specifier: string, importer: string, aliases: Aliases = {}): string | undefined {
  if (isBuiltin(specifier)) return undefined;
  const isPath = /^\.\.?(\/|$)/.test(specifier) || isAbsolute(specifier);
  const isFolder = /(^|\/)\.{0,2}$/.test(specifier);
  const paths = isPath
    ? [resolve(dirname(importer), specifier, isFolder ? 'index' : '')]
    : aliasTargets(specifier, aliases);
  for (const path of paths) {
    // An alias into node_modules or to a declaration only tells the compiler where the types are.
    const file =
      isPath || !/\bnode_modules[\\/]|\.d\.ts$/.test(relative(importer, path))
        ? fileAt(path, isTypeScript(importer))
        : undefined;
    if (file) return file;
  }
  return undefined;
}

/** The source of a file that Node looked for and missed, as through a package's `imports` or `exports`. */
export function sourceOfMissing(file: string): string | undefined {
  return fileAt(file, true);
}
