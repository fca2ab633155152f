import { type CallToolResult, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.js';
import type { EntryName, ServeOptions } from '../../api/options/options.js';
import { messageOf } from '../../api/errors/problem.js';
import { isToolError } from '../../api/errors/tool-error.js';
import type { Registry } from '../../call/registry.js';
import { LimitExceeded, type ResolvedLimits } from '../limits/limits.js';
import { logFailure } from '../telemetry/failure-log.js';

/** For the result's own keys, and the note that its message was cut. */
const FRAME_BYTES = 128;
/** However low the limit is set, the message that names it must be readable. */
const MIN_MESSAGE_BYTES = 512;

/** Ends a request with the protocol's own error. Any other `ProtocolError` came from the user's code, and is masked. */
export class ProtocolFault extends Error {
  constructor(readonly error: ProtocolError) {
    super(error.message);
  }
}

/** Ends a call with words of ours, which quote nothing that the caller may not see. */
export class Refusal extends Error {
  constructor(
    readonly event: string,
    message: string,
    /** For the log, where the message quotes something of a result. */
    readonly logged = message,
  ) {
    super(message);
  }
}

export const invalidParams = (message: string, data?: unknown): ProtocolError =>
  new ProtocolError(ProtocolErrorCode.InvalidParams, message, data);

export const errorResult = (text: string): CallToolResult => ({ content: [{ type: 'text', text }], isError: true });

export interface Subject extends EntryName {
  caller: Caller;
}

/** What the caller is told. */
export interface ShownFailure {
  message: string;
  /** The fault is in the request, not in the server. */
  callersFault: boolean;
}

// By name, since a registry may come from another copy of this package.
const isNamed = (error: unknown, name: string): error is Error => error instanceof Error && error.name === name;

/** What decides how much of a failure the caller may read. */
export interface FailureRules extends Pick<ServeOptions, 'errors'> {
  limits: Pick<ResolvedLimits, 'maxResultBytes'>;
  /** The one that is being served. */
  registry(this: void): Registry;
}

function masked(error: unknown, subject: Partial<Subject>): ShownFailure {
  const reference = logFailure({ ...subject, event: 'call-failed', error });
  const message = `The ${subject.kind ?? 'request'} failed with an internal error. Its reference in the server's log is ${reference}.`;
  return { message, callersFault: false };
}

function classify(error: unknown, subject: Partial<Subject>, { errors, registry }: FailureRules): ShownFailure {
  const told = (event: string, message: string, callersFault: boolean, logged?: string): ShownFailure => {
    logFailure({ ...subject, event, message: logged });
    return { message, callersFault };
  };
  if (error instanceof Refusal) return told(error.event, error.message, true, error.logged);
  if (error instanceof LimitExceeded) return told('limit-exceeded', error.message, false, error.message);
  if (isNamed(error, 'UnsendableResult')) {
    const { message, cause } = error;
    if (cause === undefined) return told('result-unsendable', message, false, message);
    const reference = logFailure({ ...subject, event: 'result-unsendable', message, error: cause });
    const more = errors === 'exposed' ? messageOf(cause) : `Its reference in the server's log is ${reference}.`;
    return { message: `${message} ${more}`, callersFault: false };
  }
  // The next messages may quote arguments, so they stay out of the log.
  if (isNamed(error, 'InvalidArguments')) return told('invalid-arguments', error.message, true);
  const shown = isToolError(error) ? error.message : registry().clientError?.(error);
  if (shown !== undefined) return told('tool-error', String(shown), true);
  const exposed = errors === 'exposed' ? { message: String(messageOf(error)) } : undefined;
  return { ...masked(error, subject), ...exposed };
}

/** As much of a message as fits `maxResultBytes` once it is written as JSON. */
function cut(message: string, maxResultBytes: number): string {
  const room = Math.max(maxResultBytes - FRAME_BYTES, MIN_MESSAGE_BYTES);
  let kept = message.slice(0, room);
  for (let bytes; (bytes = Buffer.byteLength(JSON.stringify(kept))) > room;) {
    kept = kept.slice(0, Math.floor((kept.length * room) / bytes));
  }
  return kept.length === message.length ? message : `${kept}… (cut at limits.maxResultBytes)`;
}

/** Writes the one log line of a failure, and decides how much of it the caller may read. Never throws. */
export function reportFailure(error: unknown, subject: Partial<Subject>, rules: FailureRules): ShownFailure {
  try {
    const { message, callersFault } = classify(error, subject, rules);
    return { message: cut(message, rules.limits.maxResultBytes), callersFault };
  } catch {
    // Reading an error runs its getters, or the traps of a proxy.
    return masked(error, subject);
  }
}

/** `instanceof` for a thrown value, which may be a proxy that throws. */
export function isInstance<T>(error: unknown, type: abstract new (...args: never[]) => T): error is T {
  try {
    return error instanceof type;
  } catch {
    return false;
  }
}

/** Resources, prompts and completions have no `isError`, so their failures are errors of the protocol. */
export function asProtocolError({ message, callersFault }: ShownFailure, data?: unknown): ProtocolError {
  return callersFault ? invalidParams(message, data) : new ProtocolError(ProtocolErrorCode.InternalError, message);
}
