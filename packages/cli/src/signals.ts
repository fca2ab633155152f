import { messageOf } from '@class2mcp/core/internal';
import { exit } from './terminal.js';

/** npm passes Ctrl-C on to a process that has had it from the terminal already. */
const ECHO_MS = 500;
const INTERRUPTED = 130;

/** On SIGTERM or Ctrl-C, waits for `close` and exits 0. A second Ctrl-C does not wait. */
export function closeOnSignals(close: () => Promise<void>): void {
  let since: number | undefined;

  async function closeAndExit(): Promise<void> {
    try {
      await close();
    } catch (error) {
      console.error(`error: Closing failed: ${messageOf(error)}`);
      await exit(1);
    }
    await exit(0);
  }

  function onSignal(signal: NodeJS.Signals): void {
    if (since === undefined) void closeAndExit();
    since ??= Date.now();
    if (signal === 'SIGINT' && Date.now() - since > ECHO_MS) process.exit(INTERRUPTED);
  }

  process.on('SIGTERM', onSignal).on('SIGINT', onSignal);
}
