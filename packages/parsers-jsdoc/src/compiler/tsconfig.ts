import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { foldersUp, type Problem, ProjectError, readJsonFile } from '@class2mcp/core/internal';
import { hasFile, note } from '../cache/footprint.js';
import { contains, isInstalled, packageOf } from '../project/packages.js';
import type { API, Diagnostic, RawCompilerOptions } from './typescript.js';

/** A tsconfig.json with all that it extends, or the defaults of a package that has none. */
export interface Tsconfig {
  file?: string;
  folder: string;
  options: RawCompilerOptions & { baseUrl?: string; esModuleInterop?: boolean; pathsBasePath?: string };
  files: Set<string>;
  /** Absolute globs. */
  exclude: string[];
  references: string[];
}

/** Faults that leave the settings unknown. Others, such as an option of another TypeScript version, do no harm. */
function isFatal({ code }: Diagnostic): boolean {
  const [unreadable, notFound, circular, notAnObject, wrongType] = [5083, 6053, 18_000, 5092, 5024];
  return code < 2000 || [unreadable, notFound, circular, notAnObject, wrongType].includes(code);
}

export function locationOfDiagnostic({ fileName, startPosition }: Diagnostic, otherwise: string): Problem['location'] {
  const place = startPosition && { line: startPosition.line + 1, column: startPosition.character + 1 };
  return { file: resolve(fileName ?? otherwise), ...place };
}

export function parseTsconfig(api: API, file: string): Tsconfig {
  // The compiler reads on past faults of syntax, and would take half a config for the whole.
  readJsonFile(file, 'invalid-tsconfig');
  const parsed = api.parseConfigFile(file);
  const fault = parsed.errors.find(isFatal);
  if (fault) {
    throw new ProjectError({
      code: 'invalid-tsconfig',
      location: locationOfDiagnostic(fault, file),
      message: fault.text,
      fix: 'Mend the file, or install the package that it extends.',
    });
  }
  const folder = dirname(file);
  const { exclude } = (parsed.raw ?? {}) as { exclude?: unknown };
  const globs = Array.isArray(exclude) ? exclude.filter((glob) => typeof glob === 'string') : [];
  return {
    file,
    folder,
    options: parsed.options,
    files: new Set(parsed.fileNames.map((name) => resolve(name))),
    exclude: globs.map((glob) => resolve(folder, glob.replace('${configDir}', '.'))),
    references: (parsed.projectReferences ?? []).map(({ path }) => configAt(resolve(path))),
  };
}

function configAt(path: string): string {
  note('folder', path);
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, 'tsconfig.json') : path;
}

/** Finds the settings that govern each file. */
export class Tsconfigs {
  readonly #parse: (file: string) => Tsconfig;
  readonly #root: string;
  readonly #chosen: string | undefined;
  readonly #known = new Map<string, Tsconfig>();
  readonly #byFile = new Map<string, Tsconfig>();
  readonly #above = new Map<string, string[]>();

  constructor(parse: (file: string) => Tsconfig, root: string, chosen: string | undefined) {
    this.#root = root;
    this.#parse = parse;
    this.#chosen = chosen && configAt(chosen);
  }

  /** The config that includes the file, or else the nearest in its package, or else defaults. */
  of(file: string): Tsconfig {
    if (!this.#byFile.has(file)) this.#byFile.set(file, this.#find(file));
    return this.#byFile.get(file)!;
  }

  #find(file: string): Tsconfig {
    // A package may ship a tsconfig that only works in its own repository.
    if (isInstalled(file)) return this.of(join(this.#root, 'index.ts'));
    const home = packageOf(file)?.folder;
    let nearest: Tsconfig | undefined;
    for (const path of this.#chosen ? [this.#chosen] : this.#configsAbove(dirname(file))) {
      const applies = Boolean(this.#chosen) || !home || contains(home, path);
      if (nearest && !applies) break;
      const family = this.#withReferences(path);
      const including = family.find((config) => config.files.has(file));
      if (including) return including;
      // A config that only lists references holds no settings of its own.
      if (applies)
        nearest ??= family.find(({ files, folder }) => files.size > 0 && contains(folder, file)) ?? family[0];
    }
    return nearest ?? this.#defaults(home ?? dirname(file));
  }

  #configsAbove(folder: string): string[] {
    if (!this.#above.has(folder)) {
      const paths = foldersUp(folder).map((each) => join(each, 'tsconfig.json'));
      this.#above.set(folder, paths.filter(hasFile));
    }
    return this.#above.get(folder)!;
  }

  #withReferences(file: string): Tsconfig[] {
    const family = new Set([this.#read(file)]);
    for (const config of family) for (const path of config.references.filter(hasFile)) family.add(this.#read(path));
    return [...family];
  }

  #read(file: string): Tsconfig {
    if (!this.#known.has(file)) {
      if (!hasFile(file)) {
        const fix = 'Correct the "tsconfig" option, or leave it out to use the nearest tsconfig.json.';
        throw new ProjectError({
          code: 'invalid-tsconfig',
          location: { file },
          message: 'There is no such file.',
          fix,
        });
      }
      this.#known.set(file, this.#parse(file));
    }
    return this.#known.get(file)!;
  }

  #defaults(folder: string): Tsconfig {
    if (!this.#known.has(folder)) {
      const options = {
        strict: true,
        experimentalDecorators: true,
        emitDecoratorMetadata: true,
        esModuleInterop: true,
      };
      this.#known.set(folder, { folder, options, files: new Set(), exclude: [], references: [] });
    }
    return this.#known.get(folder)!;
  }
}
