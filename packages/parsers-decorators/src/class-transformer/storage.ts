import type { Class } from '@class2mcp/core';
import { isKnownToTransformer, missingMember, type TransformerStorage } from '@class2mcp/core/internal/describe';
import { loadedModules } from '../loaded-modules.js';

const STORAGE_FILE = /[\\/]class-transformer[\\/](cjs[\\/])?storage\.js$/;

const storages = loadedModules(STORAGE_FILE, (modules: { defaultMetadataStorage?: TransformerStorage }[]) =>
  modules.flatMap(({ defaultMetadataStorage }) => defaultMetadataStorage ?? []),
);

const found = new WeakMap<Class, TransformerStorage | undefined>();

/** The registry that knows a class, if it can be read. Each copy of the library has its own, and the class's has run. */
export function storageOf(owner: Class): TransformerStorage | undefined {
  if (!found.has(owner)) {
    found.set(
      owner,
      storages().find((storage) => !missingMember(storage) && isKnownToTransformer(storage, owner)),
    );
  }
  return found.get(owner);
}
