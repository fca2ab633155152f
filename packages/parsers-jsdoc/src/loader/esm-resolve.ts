// Also runs in Node's hooks thread, so it imports nothing of the compiler or of core.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type Aliases, isTypeScript, resolveSource, sourceOfMissing } from './resolve.js';

export interface Resolved {
  url: string;
  shortCircuit?: boolean;
}

export interface ResolveContext {
  parentURL?: string;
  conditions?: readonly string[];
}

export interface LoadContext {
  importAttributes?: { type?: string };
  conditions?: readonly string[];
}

export interface Loaded {
  format: 'module';
  source: string;
  shortCircuit: true;
}

/** The aliases of each TypeScript file that has been loaded. */
export const aliasesByFile = new Map<string, Aliases>();
const jsonImports = new Set<string>();

export function fileOfUrl(url: string | undefined): string | undefined {
  return url?.startsWith('file:') ? fileURLToPath(url) : undefined;
}

function resolved(file: string | undefined): Resolved | undefined {
  return file === undefined ? undefined : { url: pathToFileURL(file).href, shortCircuit: true };
}

/** An import by one of the project's files of another. None leaves it to Node. */
export function resolveOwn(specifier: string, { parentURL }: ResolveContext): Resolved | undefined {
  const importer = fileOfUrl(parentURL);
  if (!importer || (!isTypeScript(importer) && /[\\/]node_modules[\\/]/.test(importer))) return undefined;
  const file = resolveSource(specifier, importer, aliasesByFile.get(importer));
  if (!file || (!isTypeScript(importer) && !isTypeScript(file))) return undefined;
  if (file.endsWith('.json')) jsonImports.add(file);
  return resolved(file);
}

/** What a bundler would find where Node has failed: a source for a built file, or a package's file with no extension. */
export function resolveMissed(error: unknown, specifier: string, { parentURL }: ResolveContext): Resolved {
  const importer = fileOfUrl(parentURL);
  if (!importer || !isTypeScript(importer)) throw error;
  const missing = fileOfUrl((error as { url?: string }).url);
  try {
    return resolved((missing && sourceOfMissing(missing)) ?? createRequire(importer).resolve(specifier))!;
  } catch {
    throw error;
  }
}

export function moduleOf(source: string): Loaded {
  return { format: 'module', source, shortCircuit: true };
}

/** JSON that TypeScript imports without `with { type: 'json' }`, by name too, as the compiler allows. */
export function loadJson(file: string | undefined, { importAttributes }: LoadContext): Loaded | undefined {
  if (!file || !jsonImports.has(file) || importAttributes?.type) return undefined;
  const text = readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
  const value: unknown = JSON.parse(text);
  const keys = Object.keys(Array.isArray(value) ? {} : (Object(value) as object)).filter((key) => key !== 'default');
  const named = keys.map(
    (key, at) => `const e${at} = json[${JSON.stringify(key)}]; export { e${at} as ${JSON.stringify(key)} };`,
  );
  return moduleOf([`const json = JSON.parse(${JSON.stringify(text)});`, 'export default json;', ...named].join('\n'));
}
