import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { usesNodeModules } from '../compiler/options.js';
import type { Tsconfig } from '../compiler/tsconfig.js';
import { packageOf } from './packages.js';

function realPathOfNew(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOfNew(dirname(path)), basename(path));
}

/** The relative specifier by which `from`, which need not exist yet, imports `file`. */
export function importSpecifier(file: string, from: string, config: Tsconfig): string {
  const way = relative(realPathOfNew(dirname(from)), file).replaceAll(sep, '/');
  const path = way.startsWith('../') ? way : `./${way}`;
  const { allowImportingTsExtensions, rewriteRelativeImportExtensions } = config.options;
  const compiled = path.replace(/(?:\.d)?\.([cm]?)tsx?$/, '.$1js');
  if ((allowImportingTsExtensions || rewriteRelativeImportExtensions) && !/\.d\.[cm]?ts$/.test(path)) return path;
  const needsExtension = usesNodeModules(config) || packageOf(from)?.type === 'module' || from.endsWith('.mts');
  return needsExtension ? compiled : compiled.replace(/\.js$/, '');
}
