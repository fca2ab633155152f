import { join, resolve } from 'node:path';
import { foldersUp, readTextFile } from '@class2mcp/core/internal';
import { hasFile } from '../cache/footprint.js';
import type { Aliases } from '../loader/resolve.js';
import { isDeclarationFile, isSkipped, packageOf } from '../project/packages.js';
import type { Tsconfig } from './tsconfig.js';
import { JsxEmit, ModuleKind, ModuleResolutionKind, type RawCompilerOptions, ScriptTarget } from './typescript.js';

/** `paths` with absolute targets. TypeScript 7 has no `baseUrl`, so a last `*` entry stands in for it. */
export function aliasesOf({ options: { paths = {}, baseUrl, pathsBasePath }, folder }: Tsconfig): Aliases {
  const base = baseUrl ?? pathsBasePath ?? folder;
  const aliases: Aliases = {};
  for (const [pattern, targets] of Object.entries(paths)) aliases[pattern] = targets.map((to) => resolve(base, to));
  if (baseUrl) aliases['*'] = [...(aliases['*'] ?? []), resolve(baseUrl, '*')];
  return aliases;
}

export function hasStrictNulls({ options }: Tsconfig): boolean {
  return options.strictNullChecks ?? options.strict ?? false;
}

export function usesNodeModules({ options: { module } }: Tsconfig): boolean {
  return module !== undefined && module >= ModuleKind.Node16 && module <= ModuleKind.NodeNext;
}

const MODULE_SYNTAX = /\bimport\.meta\b|^((export |const |let )[^\n=]*= *|export default )?await\b/m;
const moduleSyntax = new WeakMap<Tsconfig, boolean>();

/** Whether a file other than a test has `import.meta` or top-level `await`. */
function usesModuleSyntax(config: Tsconfig): boolean {
  const uses = (file: string): boolean =>
    !isDeclarationFile(file) &&
    !isSkipped(file, config.folder) &&
    hasFile(file) &&
    MODULE_SYNTAX.test(readTextFile(file));
  if (!moduleSyntax.has(config)) moduleSyntax.set(config, [...config.files].some(uses));
  return moduleSyntax.get(config)!;
}

/** Whether the project's own compiler emits `import * as x` as a bare `require`. TypeScript 6 and later never do. */
export function lacksInterop({
  options: { esModuleInterop, module = ModuleKind.CommonJS },
  folder,
}: Tsconfig): boolean {
  if (esModuleInterop || module !== ModuleKind.CommonJS) return false;
  const own = foldersUp(folder).find((each) => packageOf(join(each, '_'))?.dependencies?.includes('typescript'));
  return !own || Number.parseInt(packageOf(join(own, 'node_modules/typescript/_'))?.version ?? '5') < 6;
}

export type Format = 'module' | 'commonjs';

/** The format that a config gives a file. Without one, that of its files in general. */
export function formatOf(config: Tsconfig, file = join(config.folder, 'any.ts')): Format {
  if (/\.[cm][jt]s$/.test(file)) return /\.m[jt]s$/.test(file) ? 'module' : 'commonjs';
  const { module } = config.options;
  const declared = packageOf(file)?.type === 'module' ? 'module' : 'commonjs';
  if (!module || usesNodeModules(config) || file.endsWith('.js')) return declared;
  if (module < ModuleKind.ES2015) return 'commonjs';
  // ES module output in a CommonJS package is meant for a bundler or tsx, whose lenient imports only CommonJS has.
  return declared === 'module' || usesModuleSyntax(config) ? 'module' : 'commonjs';
}

function moduleOf(config: Tsconfig): ModuleKind {
  if (formatOf(config) === 'module') return ModuleKind.Preserve;
  // Under bundler resolution this is CommonJS too, but it leaves `import()` as it is.
  return usesNodeModules(config) ? ModuleKind.NodeNext : ModuleKind.CommonJS;
}

/** The user's options, changed to give code that this Node runs from memory. An unset one means what it did in 5.x. */
export function emitOptions(config: Tsconfig): RawCompilerOptions {
  const { options } = config;
  const { target = ScriptTarget.ES2015, jsx } = options;
  const keepsJsx = jsx === undefined || jsx === JsxEmit.Preserve || jsx === JsxEmit.ReactNative;
  return {
    ...options,
    // Later targets leave standard decorators and `using` as they are, which Node cannot run.
    target: ScriptTarget.ES2022,
    lib: options.lib ?? (target > ScriptTarget.ES2022 ? ['lib.esnext.full.d.ts'] : undefined),
    useDefineForClassFields: options.useDefineForClassFields ?? target >= ScriptTarget.ES2022,
    strictNullChecks: hasStrictNulls(config),
    module: moduleOf(config),
    // The most lenient: it finds what each of the others does, and imports without an extension too.
    moduleResolution: ModuleResolutionKind.Bundler,
    customConditions: ['node', ...(options.customConditions ?? [])],
    paths: aliasesOf(config),
    types: options.types ?? ['*'],
    jsx: keepsJsx ? JsxEmit.ReactJSX : jsx,
    resolveJsonModule: true,
    allowImportingTsExtensions: true,
    rewriteRelativeImportExtensions: false,
    preserveConstEnums: true,
    skipLibCheck: true,
    inlineSourceMap: true,
    suppressOutputPathCheck: true,
    ...Object.fromEntries(UNSET.map((name) => [name, undefined])),
  };
}

const UNSET = [
  ['baseUrl', 'outDir', 'outFile', 'rootDir', 'sourceMap', 'sourceRoot', 'mapRoot', 'inlineSources', 'emitBOM'],
  ['noEmit', 'noEmitOnError', 'noEmitHelpers', 'importHelpers', 'emitDeclarationOnly', 'isolatedDeclarations'],
  ['declaration', 'declarationDir', 'declarationMap', 'composite', 'incremental', 'tsBuildInfoFile'],
].flat();

/** Without `strictNullChecks`, `string | null` loses its `null`. With it, decorator metadata changes: so two sets. */
export function checkOptions(config: Tsconfig): RawCompilerOptions {
  const options = emitOptions(config);
  // Without `noImplicitAny`, a `const list = []` that is then filled would be a `never[]`.
  return hasStrictNulls(config) ? options : { ...options, strictNullChecks: true, noImplicitAny: true };
}
