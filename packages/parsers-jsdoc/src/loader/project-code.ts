import type { Compilation } from '../compiler/compilation.js';
import type { Compiled } from '../compiler/emitter.js';
import type { Format } from '../compiler/options.js';
import { forwardTo } from './interop.js';

/** Where the loader gets the JavaScript of one project's files. */
export interface ProjectCode {
  root: string;
  formatOf(file: string): Format;
  compile(file: string, required?: boolean): Compiled;
}

/** `builtFrom` gives the process's own build of a source file, which must not run a second time. */
export function projectCode(
  root: string,
  { formatOf, compile }: Compilation,
  builtFrom: (file: string) => string | undefined,
): ProjectCode {
  return {
    root,
    formatOf,
    compile(file, required = false) {
      const built = builtFrom(file);
      if (!built) return compile(file, required);
      const format = required ? 'commonjs' : formatOf(file);
      return { format, code: forwardTo(built, format), aliases: {} };
    },
  };
}
