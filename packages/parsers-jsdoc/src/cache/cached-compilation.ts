// Keeps what the compiler said, and nothing that was made of it. Decorators, plugins and the config run anew at each
// start, so whatever they take from the environment is neither stored nor stale.
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Compilation, openCompilation } from '../compiler/compilation.js';
import type { Tsconfigs } from '../compiler/tsconfig.js';
import { readCacheFile, writeCacheFile } from './cache-file.js';
import { adopt, type Footprint, footprint, note } from './footprint.js';
import { Tape, type Turn } from './tape.js';

interface Contents {
  /** Which copy of this package wrote it. */
  writer: string;
  footprint: Footprint;
  /** Plain answers, which do not depend on what was asked before. */
  answers: Map<string, unknown>;
  turns: Turn[];
}

const require = createRequire(import.meta.url);

/** A version's number does not change with each commit, so an upgrade is noticed by our files, and the compiler's. */
function noteOwnCode(): void {
  const folder = fileURLToPath(new URL('..', import.meta.url));
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.js'));
  for (const name of names) note('file', join(folder, name));
  note('file', require.resolve('typescript/package.json'));
}

/** Answers from `file` for as long as it can. Only then is the compiler loaded, and the file written again. */
export function cachedCompilation(file: string, root: string, configs: Tsconfigs): Compilation {
  const stored = readCacheFile(file) as Contents | undefined;
  const earlier = stored?.writer === import.meta.url && adopt(stored.footprint) ? stored : undefined;
  const answers = earlier?.answers ?? new Map<string, unknown>();
  let compilation: Compilation | undefined;
  let isChanged = false;
  let isClosed = false;

  function real(): Compilation {
    isChanged = true;
    if (compilation) return compilation;
    // If this start fails, the next must not take the same way.
    writeCacheFile(file);
    noteOwnCode();
    const module = require('../compiler/compilation.js') as { openCompilation: typeof openCompilation };
    compilation = module.openCompilation(root, configs, { isNoting: true });
    if (isClosed) compilation.close();
    return compilation;
  }

  /** What the file answered before the tape began. A config that is compiled adds its imports to the program. */
  const spared: (() => unknown)[] = [];
  const tape = new Tape(() => {
    for (const ask of spared) ask();
    return real();
  }, earlier?.turns);

  function save(): void {
    const noted = isChanged && footprint();
    isChanged = false;
    if (noted) writeCacheFile(file, { writer: import.meta.url, footprint: noted, answers, turns: tape.turns });
  }

  function remembered<Key extends keyof Compilation>(key: Key): Compilation[Key] {
    return ((...args: unknown[]) => {
      const question = JSON.stringify([key, ...args]);
      const ask = (): unknown => Reflect.apply(real()[key], undefined, args);
      if (answers.has(question)) {
        if (!tape.hasBegun) spared.push(ask);
        return answers.get(question);
      }
      answers.set(question, ask());
      // The application imports this file late. The others that it imports with it are saved in one go.
      if (isClosed) setTimeout(save, 1000).unref();
      return answers.get(question);
    }) as Compilation[Key];
  }

  return {
    parseConfig: remembered('parseConfig'),
    formatOf: remembered('formatOf'),
    compile: remembered('compile'),
    hasTopLevelAwait: remembered('hasTopLevelAwait'),
    importSpecifier: remembered('importSpecifier'),
    scan: tape.method('scan'),
    classesIn: tape.method('classesIn'),
    strayMarksIn: tape.method('strayMarksIn'),
    importerOf: tape.method('importerOf'),
    readSignatures: tape.method('readSignatures'),
    close() {
      isClosed = true;
      compilation?.close();
      save();
    },
  };
}
