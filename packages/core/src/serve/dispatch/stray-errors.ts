// A stray error is one that no `await` catches: a rejection that nobody handles, or a throw in a timer or a listener.
import { AsyncLocalStorage } from 'node:async_hooks';
import { logFailure } from '../telemetry/failure-log.js';
import { exitSoon } from './exit.js';
import type { Subject } from './failures.js';

/** Says which call started the code that is running. Unused until it is needed, since it slows every promise. */
const currentCall = new AsyncLocalStorage<Partial<Subject>>();
const closers = new Set<{ close(this: void): Promise<void> }>();
let isExiting = false;

function onRejection(error: unknown): void {
  logFailure({ ...currentCall.getStore(), event: 'stray-error', error });
}

function onException(error: unknown): void {
  const call = currentCall.getStore();
  logFailure({ ...call, event: call ? 'stray-error' : 'uncaught-exception', error });
  // An application with a handler of its own has decided what such an error means.
  if (call || isExiting || process.listenerCount('uncaughtException') > 1) return;
  // Nothing says what state the rest of the process is in, so it ends, as it would have without us.
  isExiting = true;
  process.exitCode = 1;
  void Promise.allSettled(Array.from(closers, async ({ close }) => close())).then(() => exitSoon(1));
}

/**
 * Logs an unhandled rejection, or an uncaught exception of a call, and goes on. After any other uncaught exception it
 * awaits `close`, and exits with status 1, unless the application has its own handler. Returns the function that
 * undoes it.
 */
export function outliveStrayErrors(close: () => Promise<void>): () => void {
  const closer = { close };
  // Ours goes first, while a handler that was added with `once` is still counted.
  if (closers.size === 0)
    process.on('unhandledRejection', onRejection).prependListener('uncaughtException', onException);
  closers.add(closer);
  return () => {
    if (!closers.delete(closer) || closers.size > 0 || isExiting) return;
    process.off('unhandledRejection', onRejection).off('uncaughtException', onException);
  };
}

/** Runs `work` so that a stray error of anything that it starts is known to be this call's. */
export const onBehalfOf = <T>(subject: Partial<Subject>, work: () => T): T =>
  closers.size > 0 ? currentCall.run(subject, work) : work();
