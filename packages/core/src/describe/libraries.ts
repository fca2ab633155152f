import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Libraries } from '../catalog/libraries.js';
import { LIBRARY_MODULES } from '../catalog/libraries.js';

/**
 * The copy of a package that the user's code has loaded: the one that `folders` resolve, or else any other. With
 * `isNeeded`, it is loaded if it was not.
 */
function entryOf(name: string, folders: string[], isNeeded: boolean): string | undefined {
  const { cache } = createRequire(join(folders[0]!, 'package.json'));
  const resolved = folders.flatMap((folder) => {
    try {
      return createRequire(join(folder, 'package.json')).resolve(name);
    } catch {
      return [];
    }
  });
  const entry = new RegExp(String.raw`[\\/]node_modules[\\/]${name}[\\/](cjs[\\/])?index\.js$`);
  const loaded = resolved.find((file) => file in cache) ?? Object.keys(cache).find((file) => entry.test(file));
  return loaded ?? (isNeeded ? resolved[0] : undefined);
}

/** The user's own libraries. `needed` names those whose decorators the source shows. */
export function findLibraries(folders: string[], needed: ReadonlySet<string>): Libraries {
  const libraries: Libraries = {};
  for (const key of ['typedi', 'validator', 'transformer'] as const) {
    const name = LIBRARY_MODULES[key];
    const file = entryOf(name, folders, needed.has(name));
    if (!file) continue;
    const require = createRequire(file);
    libraries[key] = require(file);
    if (key === 'transformer') libraries.transformerStorage = require(join(dirname(file), 'storage.js'));
  }
  return libraries;
}
