import { startApp } from '@class2mcp/core/internal/start';
import type { Invocation, Outcome } from '../command.js';
import { load } from '../load.js';

export async function run(invocation: Invocation): Promise<Outcome> {
  const { port, host } = invocation.flags;
  const app = await startApp(await load(invocation));
  if (port === undefined) await app.serveStdio();
  else console.error(`Serving MCP at ${(await app.listen({ port, host })).url}`);
  return 'serving';
}
