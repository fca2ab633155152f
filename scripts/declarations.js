// Copies the public declarations twice. The copy beside core's CommonJS twin lets a CommonJS project with
// `module: node16` import us. The other is for TypeScript before 5.0, which cannot parse zod's declarations. Our types
// reach those through the MCP SDK's, so there every type of another package is `any`.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';

const ENTRIES = {
  core: ['index', 'testing/index'],
  bridge: ['index'],
  login: ['index'],
  redis: ['index'],
};
const FOREIGN = String.raw`(?!\.|node:|@class2mcp/core["'])[^"']+`;

function anyTypes(names, isExport) {
  const declared = names.split(',').flatMap((name) => /(\w+)\s*$/.exec(name)?.[1] ?? []);
  return declared.map((name) => `${isExport ? 'export ' : ''}type ${name}<A = any, B = any> = any;`).join(' ');
}

const withoutForeignTypes = (text) =>
  text
    .replaceAll(
      new RegExp(String.raw`^(import|export) (?:type )?\{([^}]*)\} from ["']${FOREIGN}["'];`, 'gm'),
      (_, verb, names) => anyTypes(names, verb === 'export'),
    )
    .replaceAll(new RegExp(String.raw`^import ["']${FOREIGN}["'];`, 'gm'), '')
    .replaceAll(/^import (?:type )?\* as z from .*/gm, anyTypes('Zod', false))
    .replaceAll(/\bz\.[\w.$]+/g, 'Zod')
    .replaceAll(/\bRequired<(\w+)>/g, (all, name) => (text.includes(`interface ${name} `) ? all : name))
    .replaceAll(/^export type \*/gm, 'export *')
    .replaceAll(/(?<=<|, )const (?=[A-Z]\w*[ ,>])/g, '');

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

for (const [name, entries] of Object.entries(ENTRIES)) {
  const dist = fileURLToPath(new URL(`../packages/${name}/dist`, import.meta.url));
  rmSync(join(dist, 'typescript-4'), { recursive: true, force: true });
  const reached = new Set(entries);
  for (const path of reached) {
    const text = readFileSync(join(dist, `${path}.d.ts`), 'utf8');
    for (const [, other] of text.matchAll(/(?:from |import\()["'](\.[^"']*)\.js["']/g))
      reached.add(posix.join(posix.dirname(path), other));
    write(join(dist, 'typescript-4', `${path}.d.ts`), withoutForeignTypes(text));
    if (name === 'core') write(join(dist, 'commonjs', `${path}.d.ts`), text);
  }
}
