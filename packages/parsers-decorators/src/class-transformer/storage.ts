import { createRequire } from 'node:module';
import type { Class } from '@class2mcp/core';
import { lineage } from '@class2mcp/core/internal';
import { isKnownToTransformer, type TransformerStorage } from '@class2mcp/core/internal/describe';

const STORAGE_FILE = /[\\/]class-transformer[\\/]cjs[\\/]storage\.js$/;

const found = new WeakMap<Class, TransformerStorage | undefined>();

/** The registry that knows a class. Each copy of the library has its own, and the class's copy has run already. */
export function storageOf(owner: Class): TransformerStorage | undefined {
  if (!found.has(owner)) {
    const { cache } = createRequire(import.meta.url);
    const storages = Object.keys(cache)
      .filter((file) => STORAGE_FILE.test(file))
      .flatMap(
        (file) =>
          (cache[file]!.exports as { defaultMetadataStorage?: TransformerStorage }).defaultMetadataStorage ?? [],
      );
    found.set(
      owner,
      storages.find((storage) => isKnownToTransformer(storage, lineage(owner))),
    );
  }
  return found.get(owner);
}
