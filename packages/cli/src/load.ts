import { formatProblem, type Problem } from '@class2mcp/core/internal';
import { type LoadedProject, type LoadOptions, loadProject } from '@class2mcp/core/internal/describe';
import type { Invocation } from './command.js';
import { MANIFEST } from './manifest.js';
import { withProgress } from './progress.js';
import { stderrStyle } from './terminal.js';

/** Loads the project that a command line names. Warnings go to stderr, unless `how.onWarning` takes them. */
export async function load(
  { paths, flags }: Pick<Invocation, 'paths' | 'flags'>,
  how: LoadOptions = {},
): Promise<LoadedProject> {
  const warnings: Problem[] = [];
  const onWarning = (warning: Problem): void => void warnings.push(warning);
  const options: LoadOptions = { config: flags.config, offeredBy: MANIFEST, run: 'source', onWarning, ...how };
  try {
    return await withProgress('Reading the project', () =>
      loadProject(paths.length > 0 ? { scan: paths } : {}, options),
    );
  } finally {
    for (const warning of warnings) console.error(stderrStyle.yellow('warning:'), formatProblem(warning));
  }
}
