import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { formatProblem, messageOf, ProjectError } from '@class2mcp/core/internal';
import type { Invocation, Outcome } from '../command.js';
import { createDevServer } from '../dev/dev-server.js';
import { Reloader } from '../dev/reloader.js';
import { watchProject } from '../dev/watcher.js';
import { exit, plain, stderrStyle as style } from '../terminal.js';

async function listen(server: Server, port: number): Promise<string> {
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    const code = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'port-in-use' : 'cannot-listen';
    const why = code === 'port-in-use' ? 'it is already in use' : messageOf(error);
    const fix = 'Choose another with --port. Port 0 picks a free one.';
    throw new ProjectError({ code, message: `Cannot listen on port ${port}: ${why}.`, fix });
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function narrate(reloader: Reloader): void {
  let verb = 'Loaded';
  reloader.on('loaded', ({ summary, loadMs }) => {
    console.error(style.green(verb), summary, style.dim(`in ${(loadMs / 1000).toFixed(1)} s`));
    verb = 'Reloaded';
  });
  reloader.on('failed', (problems) => {
    for (const problem of problems) console.error(style.red('error:'), plain(formatProblem(problem)));
    console.error(style.dim(reloader.serving ? 'The last good version is still serving.' : 'Nothing is serving.'));
  });
}

export async function run({ paths, flags: { config, port = 3000 } }: Invocation): Promise<Outcome> {
  const reloader = new Reloader({ paths, config });
  const origin = await listen(createDevServer(reloader), port);
  const roots = ['.', ...paths, ...(config ? [config] : [])].map((path) => resolve(path));
  const watcher = watchProject(roots, () => void reloader.reload());
  narrate(reloader);
  reloader.on('files', watcher.add);
  reloader.on('failed', (problems) =>
    watcher.add(problems.flatMap(({ location }) => (location ? resolve(location.file) : []))),
  );

  process.on('exit', () => reloader.kill());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => {
      watcher.close();
      void reloader.close().then(() => exit(0));
    });
  }

  // The address comes once there is an outcome, so that a client that waits for it is not turned away.
  const settled = Promise.race([once(reloader, 'loaded'), once(reloader, 'failed')]);
  void reloader.reload();
  await Promise.all([settled, watcher.ready]);
  console.error(`Serving MCP at ${origin}/mcp\nTry it at ${style.cyan(`${origin}/`)}`);
  return 'serving';
}
