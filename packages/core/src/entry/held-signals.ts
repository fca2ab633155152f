// Keeps SIGTERM and SIGINT from the application's own listeners until the calls in flight have finished.
import { logFailure } from '../serve/telemetry/failure-log.js';

type Signal = 'SIGTERM' | 'SIGINT';

export interface SignalHolder {
  /** Runs first. The signal is passed on when it has settled. */
  finish(this: void): Promise<unknown>;
  /** Also holds a signal that nobody listens for, which would end the process at once. */
  always?: boolean;
}

const SIGNALS: Signal[] = ['SIGTERM', 'SIGINT'];
/** npm passes Ctrl-C on to a process that has had it from the terminal already. */
const ECHO_MS = 500;
const INTERRUPTED = 130;

const holders = new Set<SignalHolder>();
let held: { signal: Signal; since: number } | undefined;
let isWrapped = false;

/** While it listens, Node does not end the process. */
function keepAlive(): void {}

export const isSignalHeld = (): boolean => held !== undefined;

/** Whether a signal is being held that listeners of the application's will get. Its shutdown is then theirs to run. */
export function isSignalAwaited(): boolean {
  return held !== undefined && process.listeners(held.signal).some((listener) => listener !== keepAlive);
}

function listenIfNeeded(): void {
  const isNeeded = held !== undefined || [...holders].some(({ always }) => always);
  for (const signal of SIGNALS) {
    const isListening = process.listeners(signal).includes(keepAlive);
    if (isNeeded !== isListening) process[isNeeded ? 'on' : 'off'](signal, keepAlive);
  }
}

async function finishAndPassOn(signal: Signal, args: unknown[]): Promise<void> {
  held = { signal, since: Date.now() };
  listenIfNeeded();
  for (const outcome of await Promise.allSettled(Array.from(holders, ({ finish }) => finish()))) {
    if (outcome.status === 'rejected') logFailure({ event: 'close-failed', error: outcome.reason });
  }
  held = undefined;
  // A listener may end the process by sending the signal again, which must then be caught by nothing of ours.
  holders.clear();
  listenIfNeeded();
  if (!(process as NodeJS.EventEmitter).emit(signal, ...args)) process.kill(process.pid, signal);
}

function wrapEmit(): void {
  const emitter: NodeJS.EventEmitter = process;
  const emit = emitter.emit.bind(emitter);
  emitter.emit = (event: string, ...args: unknown[]) => {
    if (!SIGNALS.includes(event as Signal) || (holders.size === 0 && !held)) return emit(event, ...args);
    if (!held) void finishAndPassOn(event as Signal, args);
    else if (event === 'SIGINT' && Date.now() - held.since > ECHO_MS) process.exit(INTERRUPTED);
    return true;
  };
  // Node takes `emit` as it is when a signal gets its first listener, so the earlier ones are added again.
  for (const signal of SIGNALS) {
    const listeners = process.rawListeners(signal) as (() => void)[];
    process.removeAllListeners(signal);
    for (const listener of listeners) process.on(signal, listener);
  }
}

/** A second Ctrl-C does not wait. Returns the function that undoes it. */
export function holdSignals(holder: SignalHolder): () => void {
  if (!isWrapped) wrapEmit();
  isWrapped = true;
  holders.add(holder);
  listenIfNeeded();
  return () => {
    holders.delete(holder);
    listenIfNeeded();
  };
}
