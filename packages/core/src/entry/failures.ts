// The ways in which an entry can fail to start, each with its own words.
import cluster from 'node:cluster';
import { writeSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { formatProblem, isProjectError, messageOf, type Problem, ProjectError } from '../api/errors/problem.js';

const CHECK = 'Check that it starts by itself, in this folder and with these environment variables.';

const PROBLEMS = {
  ended: (): Problem => ({
    code: 'entry-ended',
    message: 'The entry ended, and no HTTP server of its had asked to listen.',
    fix: 'Give `routes.entry` the file that starts the application. If a file only exports it, use `routes.app`.',
  }),
  silent: (seconds: number): Problem => ({
    code: 'entry-timeout',
    message: `The entry has run for ${seconds} s, and no HTTP server of its has asked to listen.`,
    fix: `It may be waiting for a database or another service. ${CHECK}`,
  }),
  exited: (code: number): Problem => ({
    code: 'entry-exited',
    message: `The entry called process.exit(${code}) before it was ready.`,
    fix: `A framework does that when its start fails, and may have logged why above. ${CHECK}`,
  }),
  forked: (): Problem => ({
    code: 'entry-forked',
    message: 'The entry forks a cluster, whose workers would hold the application in other processes.',
    fix: 'Give `routes.entry` the file that a worker runs, or use `routes.url`.',
  }),
};

export interface FailureWatch {
  /** The first failure, if there has been one. */
  readonly error: ProjectError | undefined;
  threw(this: void, error: unknown): void;
  ended(): void;
  timedOut(ms: number): void;
  stop(): void;
}

/** The frame of the user's own code that is nearest to the throw. */
function frameOf(error: unknown): string {
  const frames = (error instanceof Error && error.stack?.match(/^\s+at .*$/gm)) || [];
  const own = frames.find((frame) => /:\d+:\d+/.test(frame) && !/node_modules|[ (]node:/.test(frame));
  return own ? `\n  ${own.trim()}` : '';
}

export function watchFailures(file: string | undefined, onFailure: () => void): FailureWatch {
  let error: ProjectError | undefined;
  const located = (problem: Problem): Problem => ({ ...(file && { location: { file } }), ...problem });
  const fail = (problem: Problem, cause?: unknown): ProjectError => {
    error ??= new ProjectError(located(problem), { cause });
    onFailure();
    return error;
  };
  const threw = (cause: unknown): void => {
    const message = `The entry failed before it was ready: ${messageOf(cause)}${frameOf(cause)}`;
    fail(isProjectError(cause) ? cause.problems[0]! : { code: 'entry-failed', message, fix: CHECK }, cause);
  };

  // An entry that has a handler of its own decides for itself what an error means.
  const handlers = process.listenerCount('uncaughtException') + 1;
  const onUncaught = (cause: unknown): void => {
    if (process.listenerCount('uncaughtException') <= handlers) threw(cause);
  };
  // Nothing can be awaited any more, so this is the last chance to say why.
  const onExit = (code: number): void => {
    writeSync(2, `error: ${error?.message ?? formatProblem(located(PROBLEMS.exited(code)))}\n`);
    process.exitCode = 1;
  };
  process.on('uncaughtException', onUncaught).prependListener('exit', onExit);

  const fork: unknown = Reflect.get(cluster, 'fork');
  const setFork = (value: unknown): void => {
    Reflect.set(cluster, 'fork', value);
    syncBuiltinESMExports();
  };
  setFork(() => {
    throw fail(PROBLEMS.forked());
  });

  return {
    get error() {
      return error;
    },
    threw,
    ended: () => void fail(PROBLEMS.ended()),
    timedOut: (ms) => void fail(PROBLEMS.silent(ms / 1000)),
    stop() {
      process.off('uncaughtException', onUncaught).off('exit', onExit);
      setFork(fork);
    },
  };
}
