// The `require` of our CommonJS twins. Jest's own cannot load an ES module, so Node does that, outside the sandbox.
const { existsSync, readFileSync } = require('node:fs');
// oxlint-disable-next-line typescript/unbound-method
const { dirname, join, sep } = require('node:path');
const { fileURLToPath } = require('node:url');
const { runInThisContext } = require('node:vm');

/** Jest replaces `process` and `node:module`, but not the main context that holds the real ones. */
const requireOutside = (file) => runInThisContext('process').getBuiltinModule('node:module').createRequire(file)(file);

function isInModulePackage(folder) {
  const manifest = join(folder, 'package.json');
  if (existsSync(manifest)) return /"type"\s*:\s*"module"/.test(readFileSync(manifest, 'utf8'));
  return dirname(folder) !== folder && isInModulePackage(dirname(folder));
}

const isModule = (file) => file.endsWith('.mjs') || (file.endsWith('.js') && isInModulePackage(dirname(file)));

function twinOf(file) {
  const at = file.lastIndexOf(`${sep}dist${sep}`);
  const folder = join(file.slice(0, at), 'dist/commonjs');
  return at >= 0 && existsSync(join(folder, 'jest-require.cjs')) ? join(folder, file.slice(at + 6)) : undefined;
}

/** Wraps one file's `require`. It takes a `file:` URL too, since the compiler has turned each `import()` into a call of it. */
const requireFor = (inside) => (specifier) => {
  if (/^(\.|node:)/.test(specifier)) return inside(specifier);
  const file = specifier.startsWith('file:') ? fileURLToPath(specifier) : inside.resolve(specifier);
  if (!isModule(file)) return inside(file);
  const twin = twinOf(file);
  return twin ? inside(twin) : { __esModule: true, ...requireOutside(file) };
};

module.exports = { requireFor, requireOutside };
