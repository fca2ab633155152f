// Joins core's modules into a few files, which its exports name. Node spends about a millisecond on each module, and a
// server would load 200 of them. What is imported lazily stays a file of its own, and other packages stay outside.
import { readdirSync, rmSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

const dist = fileURLToPath(new URL('../packages/core/dist', import.meta.url));
const internal = readdirSync(join(dist, '../src/internal')).map((file) => `internal/${file.replace(/\.ts$/, '')}`);

// The manual's banner for an ESM bundle declares `r`, and so does one of our dependencies. esbuild does not read a
// banner, but it renames whatever would hide a global that the code mentions.
const RESERVE_R = 'typeof r;';

rmSync(join(dist, 'bundle'), { recursive: true, force: true });
await build({
  input: Object.fromEntries(['index', 'testing/index', ...internal].map((name) => [name, join(dist, `${name}.js`)])),
  external: (specifier) => !specifier.startsWith('.') && !isAbsolute(specifier),
  platform: 'neutral',
  treeshake: false,
  checks: { ineffectiveDynamicImport: false },
  output: {
    dir: join(dist, 'bundle'),
    chunkFileNames: 'chunks/[name].js',
    minifyInternalExports: false,
    comments: false,
    postBanner: ({ isEntry }) => (isEntry ? RESERVE_R : ''),
  },
});
