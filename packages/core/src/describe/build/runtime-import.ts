import { dirname, relative, sep } from 'node:path';
import { ProjectError } from '../../api/errors/problem.js';
import { isRecord } from '../../api/json.js';
import { nearestManifest } from '../config/manifest.js';
import { resolveSpecifier } from '../plugins/discovery.js';
import type { LoadedRuntime } from '../plugins/load-runtime.js';
import type { SourceClass, SourceProject } from '../source.js';

/** The specifiers by which a package may let others import one of its files. */
function packageSpecifiers(file: string): string[] {
  const manifest = nearestManifest(dirname(file));
  const { name, exports } = manifest?.value ?? {};
  if (!manifest || typeof name !== 'string') return [];
  const subpaths = Object.keys(isRecord(exports) ? exports : {}).filter((key) => key.startsWith('./'));
  const path = relative(dirname(manifest.file), file).replaceAll(sep, '/');
  return [name, ...subpaths.map((key) => name + key.slice(1)), `${name}/${path}`];
}

/** The specifier by which the catalog at `from` imports a plugin's runtime. */
export async function runtimeImport(runtime: LoadedRuntime, from: string, source: SourceProject): Promise<string> {
  const { id, specifier, file } = runtime;
  const isOwn = nearestManifest(dirname(file))?.file === nearestManifest(dirname(from))?.file;
  const names = isOwn ? [] : [...(specifier.startsWith('.') ? [] : [specifier]), ...packageSpecifiers(file)];
  for (const name of names) if ((await resolveSpecifier(name, from)) === file) return name;
  if (!file.includes(`${sep}node_modules${sep}`)) return source.importSpecifier({ file } as SourceClass, from);
  throw new ProjectError({
    code: 'invalid-runtime',
    location: { file },
    message: `The catalog must import the runtime of the plugin "${id}", and no package of this project exports it.`,
    fix: 'Make the plugin a direct dependency, and have it list this file under "exports" in its package.json.',
  });
}
