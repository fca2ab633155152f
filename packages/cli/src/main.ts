import { readFileSync } from 'node:fs';
import { guardStdout, isProjectError } from '@class2mcp/core/internal';
import { COMMANDS } from './command-table.js';
import { type Outcome, UsageError } from './command.js';
import { commandHelp, overview } from './help.js';
import { parseInvocation } from './invocation.js';
import { MANIFEST } from './manifest.js';
import { exit, print, stderrStyle } from './terminal.js';

function moveTo(folder: string): void {
  try {
    process.chdir(folder);
  } catch {
    throw new UsageError(`--cwd takes a folder, and "${folder}" is none that can be entered.`);
  }
  process.env.PWD = process.cwd();
}

async function run(args: string[]): Promise<Outcome> {
  const request = parseInvocation(args);
  if (request.wants === 'run') {
    const { cwd, mount } = request.invocation.flags;
    if (cwd !== undefined) moveTo(cwd);
    // Before any of the user's code runs, so that only results reach stdout. A mounted application keeps its log there.
    if (!mount) guardStdout();
    return (await COMMANDS[request.command].load()).run(request.invocation);
  }
  if (request.wants === 'version') print(JSON.parse(readFileSync(MANIFEST, 'utf8')).version);
  else print(request.command ? commandHelp(request.command) : overview());
  return 0;
}

function report(error: unknown): Outcome {
  const isExpected = error instanceof UsageError || isProjectError(error);
  console.error(stderrStyle.red('error:'), isExpected ? error.message : error);
  return error instanceof UsageError ? 2 : 1;
}

const outcome = await run(process.argv.slice(2)).catch(report);
if (outcome !== 'serving') await exit(outcome);
