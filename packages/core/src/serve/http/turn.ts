import { setImmediate } from 'node:timers';

let waiting: Promise<void> | undefined;

/**
 * Resolves once the event loop has read every socket that is ready. Requests that wait for it then go through each step
 * together, while that step's code is in the processor's caches, and a short body has arrived whole.
 */
export function afterReads(): Promise<void> {
  return (waiting ??= new Promise((resolve) =>
    setImmediate(() => {
      waiting = undefined;
      resolve();
    }),
  ));
}
