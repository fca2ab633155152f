import { ProjectError, readTextFile } from '@class2mcp/core/internal';
import { type Look, note } from '../cache/footprint.js';
import { checkOptions, emitOptions, hasStrictNulls } from './options.js';
import { locationOfDiagnostic, type Tsconfig, type Tsconfigs } from './tsconfig.js';
import { API, type Diagnostic, type FileSystemCallbacks, ModuleKind, type Program, serverFS } from './typescript.js';

/** A program, and the settings it was made from. */
export interface Unit {
  api: API;
  config: Tsconfig;
  program: Program;
  roots: string[];
  files: Set<string>;
  /** The same files under the user's own options, where those differ. */
  emitter?: Program;
}

const JAVASCRIPT = /\.[cm]?jsx?$/;
const MOST_SYNTAX_ERRORS = 5;

export function toCompilerPath(file: string): string {
  return process.platform === 'win32' ? file.replaceAll('\\', '/') : file;
}

function refuseSyntaxErrors(faults: readonly Diagnostic[], file: string): void {
  const firstOfEachFile = new Map(faults.toReversed().map((fault) => [fault.fileName, fault]));
  const problems = [...firstOfEachFile.values()].toReversed().map((fault) => ({
    code: 'syntax-error',
    location: locationOfDiagnostic(fault, file),
    message: fault.text,
    fix: 'Mend the file, or leave it out with "exclude" in tsconfig.json.',
  }));
  if (problems.length > 0) throw new ProjectError(problems.slice(0, MOST_SYNTAX_ERRORS));
}

function noting(kind: Look): (path: string) => typeof serverFS.useOS {
  return (path) => {
    note(kind, path);
    return serverFS.useOS;
  };
}

/** The compiler tells us of each path before it looks there. A folder's real path is noted with the folder. */
const NOTING: FileSystemCallbacks = {
  readFile: noting('file'),
  fileExists: noting('file'),
  stat: noting('file'),
  directoryExists: noting('folder'),
  getAccessibleEntries: noting('listing'),
  realpath: serverFS.useOS,
  writeFile: serverFS.error,
  removeFile: serverFS.error,
};

/** The compiler's process and its programs: one for each tsconfig in use. It starts when it is first needed. */
export class Compiler {
  readonly configs: Tsconfigs;
  readonly #root: string;
  readonly #isNoting: boolean;
  readonly #units = new Map<Tsconfig, Unit>();
  #api: API | undefined;

  constructor(root: string, configs: Tsconfigs, isNoting: boolean) {
    this.#root = root;
    this.configs = configs;
    this.#isNoting = isNoting;
  }

  started(): API {
    return (this.#api ??= new API({ cwd: this.#root, fs: this.#isNoting ? NOTING : undefined }));
  }

  /** A program that holds these files, which all come under `config`. */
  unit(config: Tsconfig, files: string[]): Unit {
    const known = this.#units.get(config);
    const missing = files.filter((file) => !known?.files.has(toCompilerPath(file)));
    if (known && missing.length === 0) return known;
    const roots = [...new Set([...(known?.roots ?? config.files), ...missing])];
    const api = this.started();
    const allowJs = roots.some((file) => JAVASCRIPT.test(file)) || config.options.allowJs;
    const program = api.createProgram(roots, { ...checkOptions(config), allowJs });
    const unit = { api, config, program, roots, files: new Set<string>(program.getSourceFileNames()) };
    this.#units.set(config, unit);
    return unit;
  }

  unitOf(file: string): Unit {
    return this.unit(this.configs.of(file), [file]);
  }

  /** Fetches the syntax trees of these files in one go. A syntax error is a `ProjectError`. */
  parse(config: Tsconfig, files: string[]): void {
    const { api, program } = this.unit(config, files);
    refuseSyntaxErrors(program.getSyntacticDiagnostics(files), files[0]!);
    api.batch(...files.map((file) => program.getSourceFile.gen(file)));
  }

  /** The JavaScript of each file that has no syntax error. For the first file, one is a `ProjectError`. */
  emit(unit: Unit, files: string[]): Map<string, string> {
    const { api, config, roots } = unit;
    const program = hasStrictNulls(config)
      ? unit.program
      : (unit.emitter ??= api.createProgram(roots, emitOptions(config)));
    const [faults, { outputFiles }] = api.batch(
      program.getSyntacticDiagnostics.gen(files),
      program.getJavaScriptEmit.gen(files),
    );
    const inFirst = faults.filter(({ fileName }) => fileName === toCompilerPath(files[0]!));
    refuseSyntaxErrors(inFirst, files[0]!);
    const emitted = new Map([...outputFiles.values()].map(({ sourceFileName, text }) => [`${sourceFileName}`, text]));
    for (const { fileName } of faults) emitted.delete(`${fileName}`);
    return emitted;
  }

  /** One file by itself, in a format other than its project's, or one that the program takes for a library's. */
  transpile(file: string, format: 'module' | 'commonjs'): string {
    const module = format === 'module' ? ModuleKind.ESNext : ModuleKind.CommonJS;
    const compilerOptions = { ...emitOptions(this.configs.of(file)), module, verbatimModuleSyntax: false };
    const fileName = file.replace(/\.[cm]ts$/, '.ts');
    note('file', file);
    return this.started().transpileModule(readTextFile(file), { fileName, compilerOptions }).outputText;
  }

  close(): void {
    this.#api?.close();
    this.#api = undefined;
    this.#units.clear();
  }
}
