import { isRecord } from '../api/json.js';
import type { Catalog, McpAppOptions } from '../api/options/options.js';

/** The value of the `catalog` option. CommonJS that was compiled from a module has its default export one level down. */
export async function importCatalog(given: NonNullable<McpAppOptions['catalog']>): Promise<Catalog> {
  let found: unknown = typeof given === 'function' ? await given() : given;
  while (isRecord(found) && !('format' in found) && found.default) found = found.default;
  return (found ?? {}) as Catalog;
}
