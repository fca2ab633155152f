import { startApp } from '@class2mcp/core/internal/run';
import type { Invocation, Outcome } from '../command.js';
import { load } from '../load.js';
import { closeOnSignals } from '../signals.js';

export async function run(invocation: Invocation): Promise<Outcome> {
  const { port, host } = invocation.flags;
  const app = await startApp(await load(invocation));
  closeOnSignals(app.close);
  if (port === undefined) {
    await app.serveStdio();
    if (process.stdin.isTTY)
      console.error('Serving MCP over stdio, for a client that starts this command. For HTTP, add --port 3000.');
  } else {
    console.error(`Serving MCP at ${(await app.listen({ port, host })).url}`);
  }
  return 'serving';
}
