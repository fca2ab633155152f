import { createGateway } from '@class2mcp/bridge/internal/gateway';
import { startApp } from '@class2mcp/core/internal/run';
import type { Invocation, Outcome } from '../command.js';
import { load } from '../load.js';
import { closeOnSignals } from '../signals.js';
import { plain } from '../terminal.js';

export async function run({ operand, flags }: Invocation): Promise<Outcome> {
  const { port, host } = flags;
  // A client may start this command anywhere, so the file also says where to look for the config.
  const project = await load({ paths: [operand], flags }, { optionsOnly: true });
  const { app, ready } =
    project.options.enabled === false
      ? { app: await startApp(project), ready: Promise.resolve() }
      : createGateway({ file: operand }, { strayErrors: 'log', ...project.options }, (line) =>
          console.error(plain(line)),
        );

  // The servers have process groups of their own, so a signal reaches them only through `close`.
  let closing = false;
  closeOnSignals(() => {
    closing = true;
    return app.close();
  });
  process.on('SIGHUP', () => process.emit('SIGTERM', 'SIGTERM'));

  await ready;
  if (closing) return 'serving';
  if (port === undefined) await app.serveStdio();
  else console.error(`Serving MCP at ${(await app.listen({ port, host })).url}`);
  return 'serving';
}
