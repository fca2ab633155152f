import { createRequire } from 'node:module';
import { join } from 'node:path';

/**
 * Gives a function that lists what `read` makes of each CommonJS file that has run and whose path matches. A project may
 * hold several copies of one. An application has thousands of files, so the answer is kept until the next `await`:
 * classes are imported only after one.
 */
export function loadedModules<T>(file: RegExp, read: (modules: object[]) => T): () => T {
  let kept: { value: T } | undefined;
  return () => {
    if (kept) return kept.value;
    const { cache } = createRequire(join(process.cwd(), 'package.json'));
    const paths = Object.keys(cache).filter((path) => file.test(path));
    kept = { value: read(paths.map((path) => cache[path]!.exports as object)) };
    void Promise.resolve().then(() => (kept = undefined));
    return kept.value;
  };
}
