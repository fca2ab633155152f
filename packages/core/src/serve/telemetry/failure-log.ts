import type { Caller } from '../access/caller.js';
import { messageOf } from '../../api/errors/problem.js';
import { redact } from './redact.js';

/** What went wrong. No field may hold a call's arguments or its result. */
export interface Failure {
  /** Stable and in kebab case, such as `call-failed`, `invalid-arguments` or `limit-exceeded`. */
  event: string;
  kind?: string;
  /** The tool, resource or prompt. */
  name?: string;
  caller?: Caller;
  /** Our own words. */
  message?: string;
  /** What was thrown, where the fault is the server's. It makes the line's level `error`. */
  error?: unknown;
}

interface LoggedError {
  type: string;
  message: string;
  code?: string | number;
  stack?: string;
  cause?: LoggedError;
  errors?: LoggedError[];
}

const MAX_CAUSES = 4;
const MAX_UNWRITTEN_BYTES = 2 ** 20;

/** A getter, or a proxy, may throw. The rest of the error is still worth its line. */
function read(error: object, key: string): unknown {
  try {
    return (error as Record<string, unknown>)[key];
  } catch {
    return undefined;
  }
}

const READ = ['name', 'message', 'code', 'stack', 'cause', 'errors'];

// Other properties stay out: an HTTP client's or a database's error keeps the whole request in them.
function describeError(error: unknown, depth: number): LoggedError {
  if (typeof error !== 'object' || error === null) return { type: typeof error, message: messageOf(error) };
  const [name, message, code, stack, cause, errors] = READ.map((key) => read(error, key));
  const deeper = depth < MAX_CAUSES;
  return {
    type: typeof name === 'string' ? name : 'object',
    message: typeof message === 'string' ? message : messageOf(error),
    code: typeof code === 'string' || typeof code === 'number' ? code : undefined,
    stack: typeof stack === 'string' ? stack : undefined,
    cause: deeper && cause !== undefined ? describeError(cause, depth + 1) : undefined,
    errors:
      deeper && error instanceof AggregateError && Array.isArray(errors)
        ? errors.slice(0, MAX_CAUSES).map((each) => describeError(each, MAX_CAUSES))
        : undefined,
  };
}

function describeSafely(error: unknown): LoggedError {
  try {
    return describeError(error, 0);
  } catch {
    return { type: 'object', message: 'The error could not be read.' };
  }
}

function ignore(): void {}

/** A failed write is followed by an `error` event, which would let any caller's mistake end the process. */
function outliveClosedPipe(error: Error | null | undefined): void {
  if (error) process.stderr.off('error', ignore).on('error', ignore);
}

/** Writes one line of JSON to stderr, and returns the reference that finds it. Never throws. */
export function logFailure(failure: Failure, token = failure.caller?.auth?.token): string {
  const { event, kind, name, caller, message } = failure;
  const reference = crypto.randomUUID().slice(-12);
  // When nobody reads stderr, lines would pile up in memory.
  if (process.stderr.writableLength > MAX_UNWRITTEN_BYTES) return reference;
  const thrown = 'error' in failure;
  const line = {
    time: new Date().toISOString(),
    level: thrown ? 'error' : 'warn',
    event,
    reference,
    kind,
    name: name?.slice(0, 200),
    caller: caller?.id,
    message,
    error: thrown ? describeSafely(failure.error) : undefined,
  };
  const json = JSON.stringify(line, (_, value: unknown) => (typeof value === 'string' ? redact(value, token) : value));
  process.stderr.write(`${json}\n`, outliveClosedPipe);
  return reference;
}
