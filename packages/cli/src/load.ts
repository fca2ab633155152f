import { writeSync } from 'node:fs';
import { formatProblem, type Problem } from '@class2mcp/core/internal';
import { type LoadedProject, type LoadOptions, loadProject } from '@class2mcp/core/internal/describe';
import type { Invocation } from './command.js';
import { MANIFEST } from './manifest.js';
import { withProgress } from './progress.js';
import { stderrStyle } from './terminal.js';

/** Node's own exit code. */
const UNSETTLED_AWAIT = 13;

/** Otherwise the command would end with no word, and `build --check` might seem to have passed. */
function onEarlyExit(code: number): void {
  if (code !== 0 && code !== UNSETTLED_AWAIT) return;
  const problem = {
    code: 'load-unfinished',
    message: 'The process ended while the config file, a plugin or a class was being imported.',
    fix: 'Look at the top level of those files for process.exit(), or for an await that never ends.',
  };
  writeSync(2, `${stderrStyle.red('error:')} ${formatProblem(problem)}\n`);
  process.exitCode = 1;
}

/** Loads the project that a command line names. Warnings go to stderr, unless `how.onWarning` takes them. */
export async function load(
  { paths, flags }: Pick<Invocation, 'paths' | 'flags'>,
  how: LoadOptions = {},
): Promise<LoadedProject> {
  const warnings: Problem[] = [];
  const onWarning = (warning: Problem): void => void warnings.push(warning);
  const options: LoadOptions = { config: flags.config, offeredBy: MANIFEST, run: 'source', onWarning, ...how };
  process.once('exit', onEarlyExit);
  try {
    return await withProgress('Reading the project', () =>
      loadProject(paths.length > 0 ? { scan: paths } : {}, options),
    );
  } finally {
    process.off('exit', onEarlyExit);
    for (const warning of warnings) console.error(stderrStyle.yellow('warning:'), formatProblem(warning));
  }
}
