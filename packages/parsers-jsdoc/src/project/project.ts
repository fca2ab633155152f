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
import { Compiler } from '../compiler/compiler.js';
import type { Tsconfig } from '../compiler/tsconfig.js';
import { Emitter } from '../loader/emitter.js';
import { explainImportError } from '../loader/import-error.js';
import { importPackage, importSource, runSource } from '../loader/install.js';
import { Readers } from '../read/readers.js';
import { Running } from '../running/running.js';
import { findFiles } from './find-files.js';
import { importSpecifier } from './import-specifier.js';
import { addOwnRoot, codeOf, isDeclarationFile } from './packages.js';

type Exports = Record<string, unknown>;

function exported(exports: Exports, name: string): Class | undefined {
  // Imported as an ES module, CommonJS has its exports under `default`. With `export =`, they are the class itself.
  const found = [exports[name], (exports.default as Exports | undefined)?.[name], name === 'default' && exports];
  return found.find((value) => typeof value === 'function') as Class | undefined;
}

export class Project implements SourceProject {
  readonly #compiler: Compiler;
  readonly #readers: Readers;
  readonly #emitter: Emitter;
  readonly #running: Running;
  readonly #prefersRunning: boolean;
  readonly #runnerImport: SourceProjectOptions['importFile'];
  /** The entry file that `runMain` has run. */
  #main: string | undefined;
  #scanned: string[] = [];

  constructor({ root, tsconfig, run, importFile }: SourceProjectOptions) {
    this.#runnerImport = importFile;
    const realRoot = realpathSync(root);
    addOwnRoot(realRoot);
    this.#compiler = new Compiler(realRoot, tsconfig);
    this.#readers = new Readers(this.#compiler);
    this.#emitter = new Emitter(realRoot, this.#compiler, (file) =>
      run === 'auto' ? this.#running.builtFrom(file) : undefined,
    );
    this.#running = new Running(realRoot, this.#compiler.configs, this.#readers);
    this.#prefersRunning = run === 'auto';
  }

  async scan(paths: string[]): Promise<SourceClass[]> {
    const found = findFiles(paths, this.#compiler.configs);
    this.#scanned = [...found.keys()];
    const groups = new Map<Tsconfig, string[]>();
    for (const file of found.keys()) {
      const config = this.#compiler.configs.of(file);
      if (!groups.has(config)) groups.set(config, []);
      groups.get(config)!.push(file);
    }
    for (const [config, files] of groups) this.#compiler.parse(config, files);
    const classes = [...found].flatMap(([file, { named }]) => [
      ...this.#readers.classesIn(file),
      ...(named ? this.#readers.classesReExportedBy(file) : []),
    ]);
    return [...new Set(classes)];
  }

  strayMarks(): Problem[] {
    return this.#scanned.flatMap((file) => this.#readers.strayMarksIn(file));
  }

  readSignatures(methods: SourceMethod[]): void {
    this.#readers.readSignatures(methods);
  }

  async identify(classes: Class[]): Promise<(SourceClass | undefined)[]> {
    return this.#running.identify(classes);
  }

  async importClass(declared: SourceClass): Promise<Class | undefined> {
    const identified = this.#running.classOf(declared);
    const { file, exportName, specifier } = declared;
    if (identified || exportName === undefined) return identified;
    if (specifier || isDeclarationFile(file)) {
      const importer = this.#readers.importerOf(declared) ?? file;
      const loading = this.#runnerImport
        ? this.#runnerImport(specifier ? createRequire(importer).resolve(specifier) : codeOf(file))
        : specifier
          ? importPackage(specifier, importer, this.#emitter.formatOf(importer))
          : (import(pathToFileURL(codeOf(file)).href) as Promise<Exports>);
      // A package may declare a class that it has no code for.
      const exports = await loading.catch(() => undefined);
      return exports && exported(exports, exportName);
    }
    if (this.#runnerImport) return exported(await this.importFile(file), exportName);
    const built = this.#running.builtByNeighbour(file);
    if (built) {
      // It may be the very file that is awaiting the application.
      const live = this.#readers.hasTopLevelAwait(file) ? this.#running.findLive(declared) : undefined;
      return live ?? exported((await import(pathToFileURL(built).href)) as Exports, exportName);
    }
    if (this.#prefersRunning && this.#running.cannotImport(declared)) return this.#running.findLive(declared);
    // An entry file may go on awaiting for as long as its server runs.
    if (file === this.#main && this.#readers.hasTopLevelAwait(file)) return this.#running.findLive(declared);
    return exported(await this.importFile(file), exportName);
  }

  async importFile(path: string): Promise<Exports> {
    try {
      const file = realpathSync(path);
      if (this.#runnerImport) return await this.#runnerImport(this.#running.builtFrom(file) ?? file);
      const running = this.#prefersRunning ? this.#running.importAsProcessDoes(file) : undefined;
      return await (running ?? importSource(file, this.#emitter));
    } catch (error) {
      throw explainImportError(error, path);
    }
  }

  async runMain(path: string): Promise<void> {
    try {
      const file = (this.#main = realpathSync(path));
      await runSource((this.#prefersRunning ? this.#running.builtFrom(file) : undefined) ?? file, this.#emitter);
    } catch (error) {
      throw explainImportError(error, path);
    }
  }

  importSpecifier(declared: SourceClass, from: string): string {
    return declared.specifier ?? importSpecifier(declared.file, from, this.#compiler.configs.of(from));
  }

  async close(): Promise<void> {
    this.#emitter.close();
  }
}
