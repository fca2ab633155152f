import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { dirname, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Tsconfigs } from '../compiler/tsconfig.js';
import { isTypeScript } from '../loader/resolve.js';
import { contains, isDeclarationFile, isInstalled } from '../project/packages.js';
import type { Position, Script } from './inspector.js';

const EXTENSION = /\.[cm]?[jt]sx?$/;
const maps = new WeakMap<Script, { map: SourceMap; folder: string } | undefined>();

function readMap({ file, sourceMapUrl }: Script): { map: SourceMap; folder: string } | undefined {
  if (!sourceMapUrl) return undefined;
  try {
    const inline = /^data:.*?base64,(.*)/.exec(sourceMapUrl)?.[1];
    const path = inline ? file : resolve(dirname(file), decodeURIComponent(sourceMapUrl));
    const payload = JSON.parse(
      inline ? Buffer.from(inline, 'base64').toString() : readFileSync(path, 'utf8'),
    ) as SourceMapPayload;
    return { map: new SourceMap(payload), folder: resolve(dirname(path), payload.sourceRoot || '.') };
  } catch {
    // Maps are often left out of a deployment.
    return undefined;
  }
}

function mapOf(script: Script): ReturnType<typeof readMap> {
  if (!maps.has(script)) maps.set(script, readMap(script));
  return maps.get(script);
}

/** The file that one of a map's `sources` names, if it exists. */
function mappedFile(source: string, folder: string, root: string): string | undefined {
  const bundled = /^webpack:\/\/[^/]*\/(.*)/.exec(source)?.[1];
  const file = source.startsWith('file:') ? fileURLToPath(source) : resolve(bundled ? root : folder, bundled || source);
  return existsSync(file) ? realpathSync(file) : undefined;
}

/** The source file and line, counted from 1, that a script's source map gives for a position. */
export function mappedOrigin(
  { script, line, column }: Position,
  root: string,
): { file: string; line: number } | undefined {
  const found = mapOf(script);
  const entry = found?.map.findEntry(line, column);
  if (!found || !entry || !('originalSource' in entry) || !entry.originalSource) return undefined;
  const file = mappedFile(entry.originalSource, found.folder, root);
  return file ? { file, line: entry.originalLine + 1 } : undefined;
}

/** The source files that a script was made from. None if it has no source map. */
export function mappedFiles(script: Script, root: string): string[] | undefined {
  const found = mapOf(script);
  return found?.map.payload.sources.flatMap((source) => (source && mappedFile(source, found.folder, root)) || []);
}

const segmentsOf = (file: string): string[] => file.replace(EXTENSION, '').split(sep);

/** How many of their last path segments two files share, extensions aside. */
function sharedTail(a: string, b: string): number {
  const [first, second] = [segmentsOf(a).toReversed(), segmentsOf(b).toReversed()];
  const differs = first.findIndex((segment, index) => segment !== second[index]);
  return differs === -1 ? first.length : differs;
}

/** The source that a script was compiled from, by its path. A build keeps the folders below its root. */
export function sourceByPath(script: string, configs: Tsconfigs): string | undefined {
  if (isTypeScript(script)) return existsSync(script) ? script : undefined;
  const beside = script.replace(/\.([cm]?)js$/, '.$1ts');
  if (beside !== script && existsSync(beside)) return beside;
  if (isInstalled(script)) return undefined;
  const { files, options } = configs.of(script);
  if (files.has(script)) return script;
  const least =
    options.outDir && contains(options.outDir, script)
      ? segmentsOf(script).length - resolve(options.outDir).split(sep).length
      : 1;
  const scored = [...files]
    .filter((file) => !isDeclarationFile(file))
    .map((file) => ({ file, tail: sharedTail(file, script), depth: segmentsOf(file).length }));
  const [best, next] = scored
    .filter(({ tail }) => tail >= least)
    .toSorted((a, b) => b.tail - a.tail || a.depth - b.depth);
  return best && (next?.tail !== best.tail || next.depth !== best.depth) ? best.file : undefined;
}

/** Whether a script looks like a compiler's output, whose types are gone, rather than JavaScript written by hand. */
export function isBuilt(script: string, configs: Tsconfigs): boolean {
  const { folder, options } = configs.of(script);
  if (options.outDir && contains(options.outDir, script)) return true;
  if (/^(dist|build|out)[\\/]/.test(relative(folder, script))) return true;
  return /\b__(decorate|esDecorate|decorateClass)\(|"__esModule"|^\/\/# sourceMappingURL=/m.test(
    readFileSync(script, 'utf8'),
  );
}

/** Where the build that made `script` from `source` has put another source file. */
export function builtLike(file: string, source: string, script: string): string | undefined {
  const tail = sharedTail(source, script);
  if (tail === 0) return undefined;
  const [from, to] = [source, script].map((path) => segmentsOf(path).slice(0, -tail)) as [string[], string[]];
  if (!contains(from.join(sep) || sep, file)) return undefined;
  const stem = [...to, ...segmentsOf(file).slice(from.length)].join(sep);
  const extensions = [`.${/\.([cm]?)[jt]sx?$/.exec(file)?.[1] ?? ''}js`, EXTENSION.exec(script)?.[0] ?? '.js'];
  return extensions.map((extension) => stem + extension).find(existsSync);
}
