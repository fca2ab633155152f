import type { Problem, SourceClass, SourceMethod } from '@class2mcp/core/internal';
import { importSpecifier } from '../project/import-specifier.js';
import { Readers } from '../read/readers.js';
import { Compiler } from './compiler.js';
import { type Compiled, Emitter } from './emitter.js';
import { type Format, formatOf } from './options.js';
import { parseTsconfig, type Tsconfig, type Tsconfigs } from './tsconfig.js';

/** All that only the compiler can say of a project. Each answer depends on files alone, and so may be cached. */
export interface Compilation {
  parseConfig(this: void, file: string): Tsconfig;
  /** The format that the project's settings give a file. */
  formatOf(this: void, file: string): Format;
  /** `required` is for `require`, which cannot wait for an ES module's hooks. */
  compile(this: void, file: string, required: boolean): Compiled;
  hasTopLevelAwait(this: void, file: string): boolean;
  importSpecifier(this: void, file: string, from: string): string;
  /** The classes that these files declare, and those that a file which was named by itself exports. */
  scan(this: void, files: [string, { named: boolean }][]): SourceClass[];
  classesIn(this: void, file: string): SourceClass[];
  strayMarksIn(this: void, files: string[]): Problem[];
  /** For a class with a `specifier`: a file of the project that imports that module. */
  importerOf(this: void, declared: SourceClass): string | undefined;
  readSignatures(this: void, methods: SourceMethod[]): void;
  /** Ends the compiler. A file that is compiled later starts it for a moment. */
  close(this: void): void;
}

/** With `isNoting`, each path that the compiler looks at goes into the footprint. */
export function openCompilation(root: string, configs: Tsconfigs, { isNoting = false } = {}): Compilation {
  const compiler = new Compiler(root, configs, isNoting);
  const readers = new Readers(compiler);
  const emitter = new Emitter(compiler);
  return {
    parseConfig: (file) => parseTsconfig(compiler.started(), file),
    formatOf: (file) => formatOf(configs.of(file), file),
    compile: (file, required) => emitter.compile(file, required),
    hasTopLevelAwait: (file) => readers.hasTopLevelAwait(file),
    importSpecifier: (file, from) => importSpecifier(file, from, configs.of(from)),
    scan(found) {
      const groups = new Map<Tsconfig, string[]>();
      for (const [file] of found) {
        const config = configs.of(file);
        if (!groups.has(config)) groups.set(config, []);
        groups.get(config)!.push(file);
      }
      for (const [config, files] of groups) compiler.parse(config, files);
      const classes = found.flatMap(([file, { named }]) => [
        ...readers.classesIn(file),
        ...(named ? readers.classesReExportedBy(file) : []),
      ]);
      return [...new Set(classes)];
    },
    classesIn: (file) => readers.classesIn(file),
    strayMarksIn: (files) => files.flatMap((file) => readers.strayMarksIn(file)),
    importerOf: (declared) => readers.importerOf(declared),
    readSignatures: (methods) => readers.readSignatures(methods),
    close: () => emitter.close(),
  };
}
