import { createGateway } from '@class2mcp/bridge/internal/gateway';
import { loadProject } from '@class2mcp/core/internal/describe';
import type { Invocation, Outcome } from '../command.js';
import { MANIFEST } from '../manifest.js';
import { exit, plain } from '../terminal.js';

export async function run({ operand, flags }: Invocation): Promise<Outcome> {
  const { port, host, config } = flags;
  const { options } = await loadProject(
    { enabled: false, scan: [operand] },
    { config, offeredBy: MANIFEST, run: 'source' },
  );
  const { app, ready } = createGateway({ file: operand }, options, (line) => console.error(plain(line)));
  // The servers have process groups of their own, so no signal reaches them but through `close`.
  let stopping = false;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      void (stopping ? exit(1) : app.close().then(() => exit(0)));
      stopping = true;
    });
  }
  await ready;
  if (stopping) return 'serving';
  if (port === undefined) await app.serveStdio();
  else console.error(`Serving MCP at ${(await app.listen({ port, host })).url}`);
  return 'serving';
}
