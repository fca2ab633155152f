import { existsSync, writeSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { McpAppOptions } from '@class2mcp/core';
import { foldersUp, formatProblem, isProjectError, type Problem, ProjectError } from '@class2mcp/core/internal';
import { type LoadedProject, type LoadOptions, loadProject } from '@class2mcp/core/internal/describe';
import type { Invocation } from './command.js';
import { MANIFEST } from './manifest.js';
import { withProgress } from './progress.js';
import { stderrStyle } from './terminal.js';

/** Node's own exit code. */
const UNSETTLED_AWAIT = 13;

/** Otherwise the command would end with no word, and `build --check` might seem to have passed. */
function onEarlyExit(code: number): void {
  // An earlier listener that has said why has also set the exit code.
  if (![0, UNSETTLED_AWAIT].includes(Number(process.exitCode ?? code))) return;
  const problem = {
    code: 'load-unfinished',
    message: 'The process ended while the config file, a plugin or a class was being imported.',
    fix: 'Look at the top level of those files for process.exit(), or for an await that never ends.',
  };
  writeSync(2, `${stderrStyle.red('error:')} ${formatProblem(problem)}\n`);
  process.exitCode = 1;
}

const FAILED_TO_RUN = ['import-failed', 'invalid-config', 'entry-failed'];

/** An application often reads `.env` or other files from the working directory, and a client starts it anywhere. */
function withFolderHint(problem: Problem): Problem {
  if (!FAILED_TO_RUN.includes(problem.code) || !problem.location) return problem;
  const folder = foldersUp(dirname(resolve(problem.location.file))).find((each) =>
    existsSync(join(each, 'package.json')),
  );
  if (!folder || foldersUp(process.cwd()).includes(folder)) return problem;
  const hint = `This command runs outside the project's folder. If the code needs to run there, add --cwd ${JSON.stringify(folder)}.`;
  return { ...problem, fix: [problem.fix, hint].filter(Boolean).join(' ') };
}

/** Loads the project that a command line names. Warnings go to stderr, unless `how.onWarning` takes them. */
export async function load(
  { paths, flags }: Pick<Invocation, 'paths' | 'flags'>,
  how: LoadOptions = {},
  code: McpAppOptions = {},
): Promise<LoadedProject> {
  const warnings: Problem[] = [];
  const onWarning = (warning: Problem): void => void warnings.push(warning);
  const options: LoadOptions = { config: flags.config, offeredBy: MANIFEST, run: 'source', onWarning, ...how };
  process.once('exit', onEarlyExit);
  try {
    return await withProgress('Reading the project', () =>
      loadProject({ ...(paths.length > 0 && { scan: paths }), ...code }, options),
    );
  } catch (error) {
    throw isProjectError(error) ? new ProjectError(error.problems.map(withFolderHint), { cause: error.cause }) : error;
  } finally {
    process.off('exit', onEarlyExit);
    for (const warning of warnings) console.error(stderrStyle.yellow('warning:'), formatProblem(warning));
  }
}
