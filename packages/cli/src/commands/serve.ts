import { outliveStrayErrors, startApp } from '@class2mcp/core/internal/run';
import type { Invocation, Outcome } from '../command.js';
import { load } from '../load.js';
import { closeOnSignals } from '../signals.js';

export async function run(invocation: Invocation): Promise<Outcome> {
  const { port, host, mount } = invocation.flags;
  // A port on the command line wins over the config's `routes.mount`.
  const project = await load(invocation, {
    entry: { mount: port === undefined ? mount : false },
    cache: !invocation.flags['no-cache'],
  });
  const app = await startApp(project);
  closeOnSignals(app.close, project.entry !== undefined);
  outliveStrayErrors(app.close);
  if (port !== undefined) {
    console.error(`Serving MCP at ${(await app.listen({ port, host })).url}`);
  } else if (!project.options.routes?.mount) {
    await app.serveStdio();
    if (process.stdin.isTTY)
      console.error('Serving MCP over stdio, for a client that starts this command. For HTTP, add --port 3000.');
  }
  return 'serving';
}
