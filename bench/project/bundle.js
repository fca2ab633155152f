import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { fromBench } from '../driver/paths.js';

const REQUIRE = "import { createRequire as r } from 'node:module'; const require = r(import.meta.url);";

/** A contestant, its tools and its libraries as one minified file, as docs/guides/build.md describes. Returns its path. */
export function bundle(name, project) {
  const contents = readFileSync(fromBench('contestants', `${name}.js`), 'utf8').replace(
    /await fromProject\('(.+?)'\)/,
    (_, file) => `(await import(${JSON.stringify(join(project, file))})).default`,
  );
  const outfile = join(project, `${name}.bundle.js`);
  const stdin = { contents, resolveDir: fromBench('contestants') };
  buildSync({ stdin, outfile, bundle: true, minify: true, platform: 'node', format: 'esm', banner: { js: REQUIRE } });
  return outfile;
}
