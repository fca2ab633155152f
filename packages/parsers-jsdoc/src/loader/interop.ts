import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import type { Format } from '../compiler/options.js';

/** Whether code that was emitted as CommonJS has top-level `await` or `import.meta`, as a config file may. */
export function needsModule(code: string): boolean {
  if (!/\bawait\b|\bimport\.meta\b/.test(code)) return false;
  try {
    // In a function, `await (f)()` would pass as a call of a function named await. In a static block it cannot.
    compileFunction(`class Check { static { ${code.replace(/^#!.*/, '')}\n} }`);
    return false;
  } catch {
    return true;
  }
}

const COMMONJS_NAMES = {
  __filename: `process.getBuiltinModule('node:url').fileURLToPath(import.meta.url)`,
  __dirname: `process.getBuiltinModule('node:path').dirname(process.getBuiltinModule('node:url').fileURLToPath(import.meta.url))`,
  require: `process.getBuiltinModule('node:module').createRequire(import.meta.url)`,
};

/** A project whose tsconfig says ESM may well be run as CommonJS, by a bundler or by tsx, and use its names. */
export function withCommonJsNames(code: string): string {
  const lacks = (name: string): boolean =>
    new RegExp(String.raw`(?<![.\w$])${name}\b${name === 'require' ? '[(.]' : ''}`).test(code) &&
    !new RegExp(String.raw`\b(const|let|var|function|import|as)\s+(\{[^}]*)?\b${name}\b`).test(code);
  const declarations = Object.entries(COMMONJS_NAMES).flatMap(([name, value]) =>
    lacks(name) ? `const ${name} = ${value};` : [],
  );
  // On the first line of code, so that the source map's lines stay right.
  return code.replace(/^(#!.*\n)?/, (shebang) => shebang + declarations.join(''));
}

/** Without `esModuleInterop`, which TypeScript 7 always applies, `import * as f` of a function can be called. */
export function withCallableNamespaces(code: string): string {
  const test = 'if (mod && mod.__esModule) return mod;';
  return code.replace(test, 'if (mod && (mod.__esModule || typeof mod === "function")) return mod;');
}

/** As a compiler before 6 emits without `esModuleInterop`: `import * as x` is the very object that `require` gives. */
export function withoutInterop(code: string): string {
  const isUsedAsDefault = (name: string): boolean => code.includes(`${name}.default`);
  return withCallableNamespaces(code)
    .replaceAll(/^(const ([\w$]+) = )__importStar(?=\(require\()/gm, (all, start: string, name: string) =>
      isUsedAsDefault(name) ? all : start,
    )
    .replace('return (mod && mod.__esModule) ? mod :', 'return (mod && (mod.__esModule || mod.default)) ? mod :');
}

/** A module that stands for another. */
export function forwardTo(file: string, format: Format): string {
  if (format === 'commonjs') return `module.exports = require(${JSON.stringify(file)});`;
  const url = JSON.stringify(pathToFileURL(file).href);
  return `import * as all from ${url}; export * from ${url}; export default all.default;`;
}

/** An ES module that exports what a CommonJS file, which has already run, does. */
export function facadeOf(file: string, exports: unknown): string {
  const names = Object.keys(Object(exports) as object).filter((name) => name !== 'default');
  const path = JSON.stringify(file);
  return [
    `const exports = process.getBuiltinModule('node:module').createRequire(${path})(${path});`,
    `export default exports?.__esModule && 'default' in exports ? exports.default : exports;`,
    ...names.map(
      (name, at) => `const e${at} = exports[${JSON.stringify(name)}]; export { e${at} as ${JSON.stringify(name)} };`,
    ),
  ].join('\n');
}
