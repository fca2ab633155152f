import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkOptions, type Locate } from '../../api/options/check.js';
import { findConfig, type FoundConfig, namedConfig } from './find-config.js';
import { locationAt } from './json-file.js';
import { foldersUp, type Manifest, nearestManifest } from './manifest.js';
import { mergeOptions } from './merge-options.js';
import type { McpAppOptions } from '../../api/options/options.js';
import { readTextFile } from './text-file.js';
import { isProjectError, messageOf, type Problem, ProjectError } from '../../api/errors/problem.js';
import { isRecord } from '../../api/json.js';
import { discoverPlugins } from '../plugins/discovery.js';
import { defaultExport, type ImportFile } from '../plugins/plugins.js';

/** Where a project is. */
export interface Home {
  /** The folder of the config file, or else the one that the search began in. */
  root: string;
  config?: FoundConfig;
  manifest?: Manifest;
}

export interface ProjectConfig {
  /** What the config file alone says. */
  configured: McpAppOptions;
  /** With code's options over them, as written. */
  written: McpAppOptions;
  /** The same, with absolute paths. */
  options: McpAppOptions;
  /** The folder that the paths of an option start at. */
  baseOf(option: keyof McpAppOptions, key?: string): string;
  locate: Locate;
}

export const importNatively: ImportFile = (file) => import(pathToFileURL(file).href);

async function homeAt(start: string, named?: string): Promise<Home> {
  const config = named === undefined ? await findConfig(start) : await namedConfig(named);
  const root = config ? dirname(config.file) : start;
  return { root, config, manifest: nearestManifest(root) };
}

/**
 * Looks from the working directory. A client may start a server anywhere, the top of a monorepo too, so where that has
 * no config it looks in the package of `anchor`: the first scanned path, or the main script.
 */
export async function findHome(named: string | undefined, anchor: string | undefined): Promise<Home> {
  const here = await homeAt(process.cwd(), named);
  const own = here.config || !anchor || anchor.includes('node_modules') ? undefined : nearestManifest(resolve(anchor));
  if (!own || own.file === here.manifest?.file) return here;
  const there = await homeAt(dirname(own.file));
  const isAbove = here.manifest && foldersUp(own.file).includes(dirname(here.manifest.file));
  const isUsed = isAbove && discoverPlugins(here.manifest!).length > 0 && discoverPlugins(own).length === 0;
  return isUsed && !there.config ? here : there;
}

/** Code has no tree to ask, but a key is nearly always written out in it. */
function locateInCode(file: string, path: PropertyKey[]): Problem['location'] {
  const text = readTextFile(file);
  let offset: number | undefined;
  for (const key of path.filter((each) => typeof each === 'string' && /^[\w-]+$/.test(each))) {
    const written = new RegExp(String.raw`(?<=[{,\s])["']?${String(key)}["']?\s*[:(]`, 'g');
    written.lastIndex = offset ?? 0;
    offset = written.exec(text)?.index ?? offset;
  }
  return offset === undefined ? { file } : locationAt(file, text, offset);
}

async function runConfig(file: string, importFile: ImportFile): Promise<unknown> {
  const invalid = (message: string, fix: string, cause?: unknown): ProjectError =>
    new ProjectError({ code: 'invalid-config', location: { file }, message, fix }, { cause });
  let value: unknown;
  try {
    value = await defaultExport(await importFile(file));
  } catch (cause) {
    if (isProjectError(cause)) throw cause;
    const needsLoader = importFile === importNatively && /ts$/i.test(file);
    const fix = needsLoader ? 'Install @class2mcp/parsers-jsdoc, which runs TypeScript.' : 'Mend the file.';
    throw invalid(`The config file threw: ${messageOf(cause)}`, fix, cause);
  }
  if (isRecord(value)) return value;
  throw invalid('The config file does not export its options.', 'Write export default defineConfig({ … }).');
}

/** Reads the config, which may run it, and puts `code` over it. */
export async function readProjectConfig(
  home: Home,
  code: McpAppOptions,
  importFile: ImportFile,
): Promise<ProjectConfig> {
  const { config, root } = home;
  const inConfig: Locate = (path) => config && (config.data?.locate(path) ?? locateInCode(config.file, path));
  const value = config && (config.data ? config.data.value : await runConfig(config.file, importFile));
  const configured = checkOptions(config ? value : {}, inConfig);
  const written = mergeOptions(configured, code);
  const isFromCode = (option: PropertyKey | undefined, key?: PropertyKey): boolean => {
    const given: unknown = code[option as keyof McpAppOptions];
    return isRecord(given) && key !== undefined ? given[key as string] !== undefined : given !== undefined;
  };
  const baseOf: ProjectConfig['baseOf'] = (option, key) => (isFromCode(option, key) ? process.cwd() : root);
  const { entry } = written.routes ?? {};
  const options = {
    ...written,
    ...(written.scan && { scan: written.scan.map((path) => resolve(baseOf('scan'), path)) }),
    ...(written.tsconfig && { tsconfig: resolve(baseOf('tsconfig'), written.tsconfig) }),
    ...(written.files && { files: { folder: resolve(baseOf('files'), written.files.folder) } }),
    ...(typeof entry === 'string' && {
      routes: { ...written.routes, entry: resolve(baseOf('routes', 'entry'), entry) },
    }),
  };
  const locate: Locate = (path) => (isFromCode(path[0], path[1]) ? undefined : inConfig(path));
  return { configured, written, options, baseOf, locate };
}
