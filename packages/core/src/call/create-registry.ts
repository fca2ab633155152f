import type { CallOptions } from '../config/options.js';
import type { OpenCatalog } from '../model/catalog.js';
import type { Registry } from './registry.js';

export interface CatalogRegistry extends Registry {
  /** Throws the start-up errors of serving. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** What a catalog offers. Creating it makes no service, and plans no call. */
export function createRegistry(_catalog: OpenCatalog, _options: CallOptions): CatalogRegistry {
  throw new Error('createRegistry has no body yet.');
}
