import { readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { foldersUp, type Manifest, readManifest } from '../config/manifest.js';
import { type Problem, ProjectError } from '../../api/errors/problem.js';
import { isRecord } from '../../api/json.js';

/** A parser that a package or the config offers. Its module has not been looked for yet. */
export interface FoundPlugin {
  id: string;
  /** A path or a package specifier. */
  from: string;
  /** The folder that `from` starts at. */
  base: string;
  /** Who offers it, for errors. */
  origin: string;
  location?: Problem['location'];
  options?: Record<string, unknown>;
}

/** The parsers that one package.json offers. */
export function pluginsOf({ file, value, locate }: Manifest): FoundPlugin[] {
  const plugins = isRecord(value.class2mcp) ? value.class2mcp.plugins : undefined;
  if (plugins === undefined) return [];
  const origin = typeof value.name === 'string' ? `the package ${value.name}` : 'package.json';
  const malformed = (...path: string[]): ProjectError =>
    new ProjectError({
      code: 'invalid-plugin',
      location: locate(['class2mcp', 'plugins', ...path]),
      message: `"class2mcp.plugins" of ${origin} must give a path or a package specifier for each id.`,
      fix: 'Write { "my-id": "./dist/parser.js" }. Options and false go under "plugins" in a class2mcp.config file.',
    });
  if (!isRecord(plugins)) throw malformed();
  const base = dirname(realpathSync(file));
  return Object.entries(plugins).map(([id, from]) => {
    if (typeof from !== 'string' || !from) throw malformed(id);
    return { id, from, base, origin, location: locate(['class2mcp', 'plugins', id]) };
  });
}

/** Read as a file, since a package's `exports` may hide its package.json. Most have no offer, and are not parsed. */
function pluginsOfDependency(name: string, folders: string[]): FoundPlugin[] {
  for (const folder of folders) {
    const file = `${folder}/${name}/package.json`;
    if (!statSync(file, { throwIfNoEntry: false })) continue;
    return readFileSync(file, 'utf8').includes('"class2mcp"') ? pluginsOf(readManifest(file)) : [];
  }
  return [];
}

/** What the application and its direct dependencies offer. */
export function discoverPlugins(manifest: Manifest): FoundPlugin[] {
  const lists = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];
  const names = new Set(lists.flatMap((list) => Object.keys(manifest.value[list] ?? {})));
  const folders = foldersUp(dirname(realpathSync(manifest.file))).map((folder) => join(folder, 'node_modules'));
  return [...pluginsOf(manifest), ...[...names].flatMap((name) => pluginsOfDependency(name, folders))];
}

function existing(path: string): string | undefined {
  const files = [
    path,
    path.replace(/\.([cm]?)js$/, '.$1ts'),
    ...['.js', '.ts', '/index.js', '/index.ts'].map((end) => path + end),
  ];
  const file = files.find((each) => statSync(each, { throwIfNoEntry: false })?.isFile());
  return file && realpathSync(file);
}

export async function resolveSpecifier(specifier: string, parent: string): Promise<string | undefined> {
  try {
    return createRequire(parent).resolve(specifier);
  } catch {
    // A package may export its parser to `import` only.
    const imports = await import('import-meta-resolve');
    try {
      return existing(fileURLToPath(imports.resolve(specifier, pathToFileURL(parent).href)));
    } catch {
      return undefined;
    }
  }
}

/** The real path of an offer's module. */
export async function fileOf({ id, from, base, origin, location }: FoundPlugin): Promise<string> {
  const isPath = from.startsWith('.') || isAbsolute(from);
  const inPackage = isPath ? undefined : await resolveSpecifier(from, join(base, 'package.json'));
  const file = inPackage ?? existing(resolve(base, from));
  if (file) return file;
  throw new ProjectError({
    code: 'plugin-not-found',
    location,
    message: `The parser "${id}" of ${origin} is missing: there is no ${from}.`,
    fix: 'Correct the path, or install or build that package.',
  });
}
