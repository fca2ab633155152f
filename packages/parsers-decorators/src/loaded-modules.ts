import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The exports of each CommonJS file that has run and whose path matches. A project may hold several copies of one. */
export function loadedModules(file: RegExp): object[] {
  const { cache } = createRequire(join(process.cwd(), 'package.json'));
  return Object.keys(cache).flatMap((path) => (file.test(path) ? (cache[path]!.exports as object) : []));
}
