import { type CallToolResult, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.js';
import type { EntryName, ServeOptions } from '../../api/options/options.js';
import { messageOf } from '../../api/errors/problem.js';
import { isToolError } from '../../api/errors/tool-error.js';
import { LimitExceeded } from '../limits/limits.js';
import { logFailure } from '../telemetry/failure-log.js';
import { clientErrorMessage } from './framework-errors.js';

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

/** Writes the one log line of a failure, and decides how much of it the caller may read. */
export function reportFailure(error: unknown, subject: Subject, errors: ServeOptions['errors']): ShownFailure {
  const told = (event: string, message: string, callersFault: boolean, logged?: string): ShownFailure => {
    logFailure({ ...subject, event, message: logged });
    return { message, callersFault };
  };
  if (error instanceof Refusal) return told(error.event, error.message, true, error.message);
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
  const shown = isToolError(error) ? error.message : clientErrorMessage(error);
  if (shown !== undefined) return told('tool-error', shown, true);

  const reference = logFailure({ ...subject, event: 'call-failed', error });
  const masked = `The ${subject.kind} failed with an internal error. Its reference in the server's log is ${reference}.`;
  return { message: errors === 'exposed' ? messageOf(error) : masked, callersFault: false };
}

/** Resources, prompts and completions have no `isError`, so their failures are errors of the protocol. */
export function asProtocolError({ message, callersFault }: ShownFailure, data?: unknown): ProtocolError {
  return callersFault ? invalidParams(message, data) : new ProtocolError(ProtocolErrorCode.InternalError, message);
}
