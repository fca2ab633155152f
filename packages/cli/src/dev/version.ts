import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Problem } from '@class2mcp/core/internal';
import type { FromChild, LoadOrder, ToChild } from './messages.js';

export type Loaded = Exclude<FromChild, { type: 'uses' }>;

/** One load of the project, in a process of its own: nothing else forgets modules, registries and timers for sure. */
export interface Version {
  readonly key: string;
  /** Resolves when the process has gone, to what made it go. */
  readonly ended: Promise<Problem[]>;
  load(order: LoadOrder, onFiles: (files: string[]) => void): Promise<Loaded>;
  /** Tells its clients that the lists changed. */
  announce(): void;
  /** Lets its calls in flight finish, for `ms` at most. */
  retire(ms: number): void;
  kill(): void;
}

// A process group takes along the compiler, and whatever the user's code has started.
const GROUPS = process.platform !== 'win32';

/** Starts the process, which imports our own modules and then waits for `load`. */
export function startVersion(): Version {
  const execArgv = process.execArgv.filter((flag) => !flag.startsWith('--inspect'));
  const child = fork(new URL('child/main.js', import.meta.url), {
    execArgv,
    detached: GROUPS,
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const key = randomUUID();
  const send = (message: ToChild): void => void child.send(message, () => {});
  let gone = false;
  const kill = (): void => {
    if (gone || child.pid === undefined) return;
    try {
      process.kill(GROUPS ? -child.pid : child.pid, 'SIGKILL');
    } catch {
      // It has gone by itself.
    }
  };
  let lastWords: Problem[] | undefined;
  const ended = new Promise<Problem[]>((resolve) => {
    const end = (how: string): void => {
      kill();
      gone = true;
      const fix =
        'Look for a call of process.exit, or an error in the terminal. Saving a file loads the project again.';
      resolve(lastWords ?? [{ code: 'dev-process-ended', message: `The project's process ended (${how}).`, fix }]);
    };
    child.once('error', (error) => end(error.message));
    child.once('exit', (code, signal) => end(signal ?? `exit code ${code}`));
  });
  const load: Version['load'] = (order, onFiles) =>
    new Promise((resolve) => {
      child.on('message', (message: FromChild | null) => {
        if (message?.type === 'uses') onFiles(message.files);
        if (message?.type === 'ready' || message?.type === 'failed') resolve(message);
        if (message?.type !== 'failed') return;
        lastWords = message.problems;
        kill();
      });
      void ended.then((problems) => resolve({ type: 'failed', problems }));
      send({ type: 'load', order, key });
    });
  const retire = (ms: number): void => {
    send({ type: 'retire' });
    setTimeout(kill, ms).unref();
  };
  return { key, ended, load, announce: () => send({ type: 'announce' }), retire, kill };
}
