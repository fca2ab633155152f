import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import { isProjectError, type Problem } from '@class2mcp/core/internal';
import type { LoadedProject } from '@class2mcp/core/internal/describe';
import { outliveStrayErrors } from '@class2mcp/core/internal/run';
import { load } from '../../load.js';
import type { FromChild, LoadOrder, ToChild } from '../messages.js';
import { loadedFiles } from './loaded-files.js';
import { type ServedVersion, serveVersion } from './serve-version.js';
import { warmUp } from './warm-up.js';

// Kept from the project's code, which may take `process.send` as a sign that a process manager runs it.
const channel = process.send!.bind(process);
const send = (message: FromChild): Promise<unknown> => new Promise((resolve) => channel(message, resolve));
process.send = undefined;

function problemsOf(error: unknown): Problem[] {
  if (isProjectError(error)) return error.problems;
  const message = inspect(error, { depth: 1 });
  const frames = message.matchAll(/^\s+at (?:.*? \(|async )?(?!node:)((?:file:|\/|\w:).*?):(\d+):(\d+)\)?$/gm);
  const [, file, line, column] = [...frames].find(([frame]) => !frame.includes('node_modules')) ?? [];
  const path = file?.startsWith('file:') ? fileURLToPath(file) : file;
  const location = path ? { file: path, line: Number(line), column: Number(column) } : undefined;
  return [{ code: 'dev-uncaught-error', message, location, fix: 'Mend it, and save.' }];
}

async function fail(error: unknown): Promise<void> {
  await send({ type: 'uses', files: await loadedFiles() });
  await send({ type: 'failed', problems: problemsOf(error) });
}

let version: ServedVersion | undefined;
let uncaught: unknown;

/** Without a handler of the project's own, the process would end here under `serve` too. */
function failWhileLoading(error: unknown): void {
  if (process.listenerCount('uncaughtException') === 1) void fail(error);
}

async function start({ paths, config }: LoadOrder, key: string): Promise<[LoadedProject, ServedVersion]> {
  // An entry that has ended is known by the empty event loop that it leaves.
  process.channel?.unref();
  try {
    // Two versions run at once during a reload, so neither can have the application's port.
    const project = await load({ paths, flags: { config } }, { entry: { mount: false } });
    return [project, await serveVersion(project, key)];
  } finally {
    process.channel?.ref();
  }
}

async function obey(message: ToChild): Promise<void> {
  if (message.type === 'announce') return version?.announce();
  if (message.type === 'retire') return Promise.resolve(version?.close()).finally(() => process.exit());
  const [project, served] = await start(message.order, message.key);
  version = served;
  process.off('uncaughtException', failWhileLoading);
  outliveStrayErrors(() => fail(uncaught));
  await send({ type: 'ready', port: version.port, pagePort: version.pagePort, summary: version.summary });
  // Listing them blocks, and the first calls come now.
  await sleep(200);
  await send({ type: 'uses', files: [project.root, ...(project.options.scan ?? []), ...(await loadedFiles())] });
}

process.on('message', (message: ToChild) => void obey(message).catch(fail));
process.on('uncaughtException', failWhileLoading).on('uncaughtExceptionMonitor', (error) => (uncaught = error));
// The parent has been killed, and so cannot end this group.
process.on('disconnect', () => process.kill(process.platform === 'win32' ? process.pid : 0, 'SIGKILL'));

await warmUp().catch(() => {});
