import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { messageOf, ProjectError, readTextFile } from '@class2mcp/core/internal';
import { MODULE_HEADER } from '@class2mcp/core/internal/describe';
import { checkServeOptions, createRegistry } from '@class2mcp/core/internal/run';
import { type Invocation, type Outcome, UsageError } from '../command.js';
import { load } from '../load.js';

function cannotWrite(file: string, message: string): ProjectError {
  return new ProjectError({ code: 'cannot-write', location: { file }, message, fix: 'Give --out another path.' });
}

function onDisk<T>(file: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw cannotWrite(file, `The catalog cannot be written there: ${messageOf(error)}.`);
  }
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { out, check } = invocation.flags;
  if (!/(?<!\.d)\.[cm]?ts$/.test(out!))
    throw new UsageError('--out must name a TypeScript file, such as src/catalog.ts.');
  const file = resolve(out!);
  // A checkout may have changed its line ends.
  const before = onDisk(file, () => (existsSync(file) ? readTextFile(file).replaceAll('\r\n', '\n') : ''));
  if (!check && before.trim() && !before.includes(MODULE_HEADER)) {
    throw cannotWrite(file, 'This file holds code that class2mcp build did not write, which would be lost.');
  }
  const { module, catalog, options } = await load(invocation, { always: true, moduleAt: file });
  checkServeOptions(options);
  await createRegistry(catalog!, options).checkDescription();
  if (before !== module && check) {
    const message = before ? 'The catalog is stale.' : 'The catalog has not been built.';
    throw new ProjectError({ code: 'stale-catalog', location: { file }, message, fix: 'Run this without --check.' });
  }
  if (before !== module) {
    onDisk(file, () => {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(`${file}.partial`, module!);
      renameSync(`${file}.partial`, file);
    });
  }
  console.error(
    `${out} ${before === module ? 'is up to date' : 'was written'}: ${catalog!.data.entries.length} entries.`,
  );
  return 0;
}
