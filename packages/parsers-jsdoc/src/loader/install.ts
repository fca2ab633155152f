import Module, { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { MessageChannel } from 'node:worker_threads';
import { messageOf } from '@class2mcp/core/internal';
import type { Format } from '../compiler/options.js';
import { contains, isInstalled } from '../project/packages.js';
import { aliasesByFile } from './esm-resolve.js';
import { hookImportInProcess } from './hooks-in-process.js';
import type { HookResponse } from './hooks-thread.js';
import { facadeOf } from './interop.js';
import type { ProjectCode } from './project-code.js';
import { isTypeScript, resolveSource, sourceOfMissing } from './resolve.js';

type Exports = Record<string, unknown>;

interface CommonJsModule {
  filename?: string;
  exports: unknown;
  _compile(code: string, file: string, format?: string): void;
}

/** The parts of Node's CommonJS loader that every TypeScript loader has to use. */
const internals = Module as unknown as {
  new (id: string): CommonJsModule;
  _extensions: Record<string, (module: CommonJsModule, file: string) => void>;
  _load(file: string, parent: null, isMain: boolean): unknown;
  _resolveFilename: (request: string, parent: CommonJsModule | undefined, ...rest: unknown[]) => string;
};

/** An error loses its class on its way through the hooks thread, so the original is kept here. */
const failures = new Map<unknown, unknown>();
const require = createRequire(import.meta.url);

/** The latest first. Hooks cannot be taken out again, so one set serves every project of the process. */
let projects: ProjectCode[] = [];
const importedModules = new Set<string>();
let hasResolveHook = false;
let hasModuleHooks = false;

function projectOf(file: string): ProjectCode {
  return projects.find(({ root }) => contains(root, file)) ?? projects[0]!;
}

/** Whether this loader, rather than another, has run a file. */
export function hasLoaded(file: string): boolean {
  return aliasesByFile.has(file);
}

/** Lets `require` find `a.ts` for `./a.js`, and follow the aliases of the files that this loader has run. */
export function hookResolve(): void {
  if (hasResolveHook) return;
  hasResolveHook = true;
  const resolveFilename = internals._resolveFilename;
  internals._resolveFilename = function (request, parent, ...rest) {
    const importer = parent?.filename;
    if (!importer || (isInstalled(importer) && !isTypeScript(importer)))
      return resolveFilename.call(this, request, parent, ...rest);
    const file = resolveSource(request, importer, aliasesByFile.get(importer));
    if (file && hasLoaded(importer)) return file;
    try {
      return resolveFilename.call(this, request, parent, ...rest);
    } catch (error) {
      const missing = /^Cannot find module '(.+\.[cm]?js)'/.exec((error as Error).message)?.[1];
      const source = file ?? (missing !== undefined && missing !== request ? sourceOfMissing(missing) : undefined);
      if (source) return source;
      throw error;
    }
  };
}

function hookRequire(): void {
  hookResolve();
  const load = (module: CommonJsModule, file: string): void => {
    // Node shares an ES module that has run with `require`, but cannot load a new one through asynchronous hooks.
    const { format, code, aliases } = projectOf(file).compile(file, !importedModules.has(file));
    aliasesByFile.set(file, aliases);
    if (/\bimport\(/.test(code)) hookImport();
    module._compile(code, file, format);
  };
  // Not enumerable, or Node would try these extensions in every package's `require` too.
  for (const extension of ['.ts', '.tsx', '.cts', '.mts']) {
    Object.defineProperty(internals._extensions, extension, {
      value: load,
      configurable: true,
      writable: true,
      enumerable: false,
    });
  }
}

function moduleCode(file: string): Required<Pick<HookResponse, 'code' | 'aliases'>> {
  const { format, code, aliases } = projectOf(file).compile(file);
  aliasesByFile.set(file, aliases);
  if (format === 'module') importedModules.add(file);
  return { aliases, code: format === 'module' ? code : facadeOf(file, require(file)) };
}

function hookImportInThread(): void {
  const { port1, port2 } = new MessageChannel();
  port1.on('message', (file: string) => {
    try {
      port1.postMessage({ file, ...moduleCode(file) });
    } catch (error) {
      failures.set(file, error);
      port1.postMessage({ file, failure: messageOf(error) });
    }
  });
  port1.unref();
  Module.register('./hooks-thread.js', import.meta.url, { data: { port: port2 }, transferList: [port2] });
}

function hookImport(): void {
  if (hasModuleHooks) return;
  hasModuleHooks = true;
  if (!hookImportInProcess((file) => moduleCode(file).code)) hookImportInThread();
}

/** CommonJS exports, as `import` gives those of an ES module. */
export function asNamespace(exports: unknown): Exports {
  return (exports as Exports | undefined)?.__esModule
    ? (exports as Exports)
    : { ...(exports as object), default: exports };
}

/** Makes the loader serve this project. True if `file` is TypeScript that runs as CommonJS; else hooks `import` too. */
function prepare(file: string, project: ProjectCode): boolean {
  if (projects.length === 0) {
    process.setSourceMapsEnabled(true);
    hookRequire();
  }
  projects = [project, ...projects.filter(({ root }) => root !== project.root)];
  const isRequired =
    isTypeScript(file) && project.formatOf(file) === 'commonjs' && project.compile(file).format === 'commonjs';
  if (!isRequired) hookImport();
  return isRequired;
}

async function importModule(file: string): Promise<Exports> {
  try {
    return (await import(pathToFileURL(file).href)) as Exports;
  } catch (error) {
    throw failures.get((error as { failedFile?: string } | undefined)?.failedFile) ?? error;
  }
}

/** Runs a file, and the TypeScript that it imports, now or later. */
export async function importSource(file: string, project: ProjectCode): Promise<Exports> {
  return prepare(file, project) ? asNamespace(require(file)) : importModule(file);
}

/** Runs a file as the process's main module, so that `require.main === module` holds in it. */
export async function runSource(file: string, project: ProjectCode): Promise<void> {
  const isCommonJs = prepare(file, project) || (!isTypeScript(file) && project.formatOf(file) === 'commonjs');
  if (isCommonJs) internals._load(file, null, true);
  else await importModule(file);
}

/** A package as `importer` would get it, since one with two builds has two of each class. */
export async function importPackage(specifier: string, importer: string, format: Format): Promise<Exports> {
  if (format === 'commonjs') return asNamespace(createRequire(importer)(specifier));
  const module = new internals(importer);
  module._compile('module.exports = (specifier) => import(specifier);', `${importer}.cjs`);
  return (module.exports as (specifier: string) => Promise<Exports>)(specifier);
}
