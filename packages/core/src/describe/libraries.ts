import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import { type Libraries, libraryModules } from '../catalog/libraries.js';
import { INTEGRATIONS } from '../integrations/index.js';
import { foldersUp } from './config/manifest.js';

export const packageName = (specifier: string): string => /^(?:@[^/]+\/)?[^/]+/.exec(specifier)![0];

/** The file that `require` would load for a specifier, unless the nearest copy of its package lacks that file. */
export function requiredFile(specifier: string, from: string): string | undefined {
  try {
    const { resolve } = createRequire(from);
    const [file, name] = [resolve(specifier), packageName(specifier)];
    // `require` goes on to a copy further up, which may be another version, with a registry of its own.
    const copies = name === specifier ? [] : (resolve.paths(name) ?? []).map((folder) => join(folder, name));
    const nearest = copies.find((copy) => existsSync(copy));
    return !nearest || file.startsWith(realpathSync(nearest) + sep) ? file : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The copy of a package that the user's code has loaded: the one that `folders` resolve, or else any other. With
 * `isNeeded`, it is loaded if it was not.
 */
function entryOf(name: string, folders: string[], isNeeded: boolean): string | undefined {
  const { cache } = createRequire(join(folders[0]!, 'package.json'));
  const resolved = folders.flatMap((folder) => requiredFile(name, join(folder, 'package.json')) ?? []);
  const entry = new RegExp(String.raw`[\\/]node_modules[\\/]${name}[\\/](dist[\\/])?(cjs[\\/])?index\.js$`);
  const loaded = resolved.find((file) => file in cache) ?? Object.keys(cache).find((file) => entry.test(file));
  return loaded ?? (isNeeded ? resolved[0] : undefined);
}

/** The user's own libraries. `needed` names those whose decorators the source shows. */
export function findLibraries(folders: string[], needed: ReadonlySet<string>): Libraries {
  const libraries: Libraries = {};
  for (const [key, specifiers] of libraryModules()) {
    const name = packageName(specifiers[0]!);
    const entry = entryOf(name, folders, needed.has(name));
    const file = entry && specifiers.map((each) => (each === name ? entry : requiredFile(each, entry))).find(Boolean);
    if (file) libraries[key] = createRequire(file)(file);
  }
  return libraries;
}

/** The integrations that only some projects need, and whose packages these folders can import. */
export function findIntegrations(folders: string[]): string[] {
  const places = [...new Set(folders.flatMap((folder) => foldersUp(folder)))]
    .map((folder) => join(folder, 'node_modules'))
    .filter((folder) => existsSync(folder));
  const isInstalled = (name: string): boolean => places.some((place) => existsSync(join(place, name)));
  // One with `modules` is needed when those are loaded.
  return INTEGRATIONS.filter(({ packages, modules }) => !modules && packages?.some(isInstalled)).map(({ id }) => id);
}
