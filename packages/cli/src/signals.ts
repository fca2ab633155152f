import { messageOf } from '@class2mcp/core/internal';
import { holdSignals, isSignalAwaited } from '@class2mcp/core/internal/run';
import { exit } from './terminal.js';

/** How long the project's own listeners get to end the process. */
const LISTENERS_MS = 5000;
/** How long output that nobody reads may keep it. */
const FLUSH_MS = 1000;

/**
 * On SIGTERM or Ctrl-C, waits for `close`, passes the signal on to the project's own listeners, and exits 0. With
 * `endsItself` those are an application's, and take as long as they need. A second Ctrl-C does not wait.
 */
export function closeOnSignals(close: () => Promise<void>, endsItself = false): void {
  async function finish(): Promise<void> {
    let code = 0;
    try {
      await close();
    } catch (error) {
      console.error(`error: Closing failed: ${messageOf(error)}`);
      code = 1;
    }
    if (isSignalAwaited()) {
      process.exitCode = code;
      if (!endsItself) setTimeout(() => process.exit(code), LISTENERS_MS).unref();
      return;
    }
    setTimeout(() => process.exit(code), FLUSH_MS);
    await exit(code);
  }
  holdSignals({ finish, always: true });
}
