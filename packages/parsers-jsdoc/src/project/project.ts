import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type {
  Class,
  Problem,
  SourceClass,
  SourceMethod,
  SourceProject,
  SourceProjectOptions,
} from '@class2mcp/core/internal';
import { cacheFileOf } from '../cache/cache-file.js';
import { cachedCompilation } from '../cache/cached-compilation.js';
import { startNoting } from '../cache/footprint.js';
import type { Compilation } from '../compiler/compilation.js';
import { Tsconfigs } from '../compiler/tsconfig.js';
import { explainImportError } from '../loader/import-error.js';
import { importPackage, importSource, runSource } from '../loader/install.js';
import { type ProjectCode, projectCode } from '../loader/project-code.js';
import { Running } from '../running/running.js';
import { findFiles } from './find-files.js';
import { addOwnRoot, codeOf, isDeclarationFile } from './packages.js';

type Exports = Record<string, unknown>;

function exported(exports: Exports, name: string): Class | undefined {
  // Imported as an ES module, CommonJS has its exports under `default`. With `export =`, they are the class itself.
  const found = [exports[name], (exports.default as Exports | undefined)?.[name], name === 'default' && exports];
  return found.find((value) => typeof value === 'function') as Class | undefined;
}

export class Project implements SourceProject {
  readonly #configs: Tsconfigs;
  readonly #compilation: Compilation;
  readonly #code: ProjectCode;
  readonly #running: Running;
  readonly #prefersRunning: boolean;
  readonly #runnerImport: SourceProjectOptions['importFile'];
  /** The entry file that `runMain` has run. */
  #main: string | undefined;
  #scanned: string[] = [];

  static async open({ cache, ...options }: SourceProjectOptions): Promise<Project> {
    const root = realpathSync(options.root);
    const file = cache ? cacheFileOf(root, options.tsconfig) : undefined;
    if (file) startNoting();
    addOwnRoot(root);
    const configs = new Tsconfigs((path) => compilation.parseConfig(path), root, options.tsconfig);
    const compilation: Compilation = file
      ? cachedCompilation(file, root, configs)
      : (await import('../compiler/compilation.js')).openCompilation(root, configs);
    return new Project({ ...options, root }, configs, compilation);
  }

  private constructor({ root, run, importFile }: SourceProjectOptions, configs: Tsconfigs, compilation: Compilation) {
    this.#runnerImport = importFile;
    this.#configs = configs;
    this.#compilation = compilation;
    this.#prefersRunning = run === 'auto';
    this.#running = new Running(root, configs, compilation);
    this.#code = projectCode(root, compilation, (file) =>
      this.#prefersRunning ? this.#running.builtFrom(file) : undefined,
    );
  }

  async scan(paths: string[]): Promise<SourceClass[]> {
    const found = findFiles(paths, this.#configs);
    this.#scanned = [...found.keys()];
    return this.#compilation.scan([...found]);
  }

  strayMarks(): Problem[] {
    return this.#compilation.strayMarksIn(this.#scanned);
  }

  readSignatures(methods: SourceMethod[]): void {
    this.#compilation.readSignatures(methods);
  }

  async identify(classes: Class[]): Promise<(SourceClass | undefined)[]> {
    return this.#running.identify(classes);
  }

  async importClass(declared: SourceClass): Promise<Class | undefined> {
    const identified = this.#running.classOf(declared);
    const { file, exportName, specifier } = declared;
    if (identified || exportName === undefined) return identified;
    if (specifier || isDeclarationFile(file)) {
      const importer = this.#compilation.importerOf(declared) ?? file;
      const loading = this.#runnerImport
        ? this.#runnerImport(specifier ? createRequire(importer).resolve(specifier) : codeOf(file))
        : specifier
          ? importPackage(specifier, importer, this.#code.formatOf(importer))
          : (import(pathToFileURL(codeOf(file)).href) as Promise<Exports>);
      // A package may declare a class that it has no code for.
      const exports = await loading.catch(() => undefined);
      return exports && exported(exports, exportName);
    }
    if (this.#runnerImport) return exported(await this.importFile(file), exportName);
    const built = this.#running.builtByNeighbour(file);
    if (built) {
      // It may be the very file that is awaiting the application.
      const live = this.#compilation.hasTopLevelAwait(file) ? this.#running.findLive(declared) : undefined;
      return live ?? exported((await import(pathToFileURL(built).href)) as Exports, exportName);
    }
    if (this.#prefersRunning && this.#running.cannotImport(declared)) return this.#running.findLive(declared);
    // An entry file may go on awaiting for as long as its server runs.
    if (file === this.#main && this.#compilation.hasTopLevelAwait(file)) return this.#running.findLive(declared);
    return exported(await this.importFile(file), exportName);
  }

  async importFile(path: string): Promise<Exports> {
    try {
      const file = realpathSync(path);
      if (this.#runnerImport) return await this.#runnerImport(this.#running.builtFrom(file) ?? file);
      const running = this.#prefersRunning ? this.#running.importAsProcessDoes(file) : undefined;
      return await (running ?? importSource(file, this.#code));
    } catch (error) {
      throw explainImportError(error, path);
    }
  }

  async runMain(path: string): Promise<void> {
    try {
      const file = (this.#main = realpathSync(path));
      await runSource((this.#prefersRunning ? this.#running.builtFrom(file) : undefined) ?? file, this.#code);
    } catch (error) {
      throw explainImportError(error, path);
    }
  }

  importSpecifier(declared: SourceClass, from: string): string {
    return declared.specifier ?? this.#compilation.importSpecifier(declared.file, from);
  }

  async close(): Promise<void> {
    this.#compilation.close();
  }
}
