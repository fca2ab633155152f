import { type Compiler, toCompilerPath } from './compiler.js';
import { aliasesOf, type Format, formatOf, lacksInterop } from './options.js';
import { isDeclarationFile, isInstalled } from '../project/packages.js';
import { needsModule, withCallableNamespaces, withCommonJsNames, withoutInterop } from '../loader/interop.js';
import { type Aliases, isTypeScript } from '../loader/resolve.js';

export interface Compiled {
  format: Format;
  code: string;
  aliases: Aliases;
}

/** Gives the loader each file's JavaScript, as the whole program emits it: metadata needs the types of other files. */
export class Emitter {
  readonly #compiler: Compiler;
  readonly #emitted = new Map<string, string>();
  #closed = false;

  constructor(compiler: Compiler) {
    this.#compiler = compiler;
  }

  compile(file: string, required: boolean): Compiled {
    try {
      const config = this.#compiler.configs.of(file);
      let format = required ? 'commonjs' : formatOf(config, file);
      const emitted = /\.[cm]ts$/.test(file) ? formatOf(config, file) : formatOf(config);
      let code = (format === emitted ? this.#emit(file) : undefined) ?? this.#compiler.transpile(file, format);
      if (format === 'commonjs' && !required && needsModule(code)) {
        format = 'module';
        code = this.#compiler.transpile(file, format);
      }
      if (format === 'module') code = withCommonJsNames(code);
      else if (lacksInterop(config)) code = withoutInterop(code);
      else if (config.options.esModuleInterop !== true) code = withCallableNamespaces(code);
      return { format, code, aliases: aliasesOf(config) };
    } finally {
      if (this.#closed) this.#compiler.close();
    }
  }

  close(): void {
    this.#closed = true;
    this.#compiler.close();
  }

  #emit(file: string): string | undefined {
    const path = toCompilerPath(file);
    if (!this.#emitted.has(path)) {
      const unit = this.#compiler.unitOf(file);
      const isOwn = (other: string): boolean =>
        isTypeScript(other) &&
        !isInstalled(other) &&
        !isDeclarationFile(other) &&
        this.#compiler.configs.of(other) === unit.config;
      // Files emit in parallel, so each request does as many more as have been done. Once closed, each start of the
      // compiler holds up a server, so the first does them all.
      const pending = [...unit.files].filter((other) => other !== path && !this.#emitted.has(other) && isOwn(other));
      const others = this.#closed ? pending : pending.slice(0, this.#emitted.size);
      for (const [name, code] of this.#compiler.emit(unit, [file, ...others])) this.#emitted.set(name, code);
    }
    return this.#emitted.get(path);
  }
}
