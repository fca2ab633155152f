import { isRecord } from '@class2mcp/core/internal';
import { codeOf, describeFailure, isAnswer, SignInFailed, statusOf } from '../transports/failures.js';
import type { Link } from './link.js';
import type { Upstream } from './upstream.js';

const MISSING_CAPABILITY = -32021;
const URL_ELICITATION_REQUIRED = -32042;

export type FailureCode =
  | 'invalid-request'
  | 'unknown-service'
  | 'unknown-tool'
  | 'invalid-arguments'
  | 'service-down'
  | 'call-refused'
  | 'call-timeout'
  | 'call-cancelled'
  | 'outcome-unknown'
  | 'question-unanswered'
  | 'tool-error';

/** A call that brought no result. Its message is scrubbed, and meant for a model as much as for a person. */
export class CallFailure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message);
  }
}

export const UNKNOWN = 'Its outcome is unknown: it may have run.';
export const cancelled = (fate: string): CallFailure =>
  new CallFailure('call-cancelled', `The call was cancelled. ${fate}`);

export const timedOut = ({ signInNote }: Upstream, limitMs: number): CallFailure =>
  new CallFailure('call-timeout', `The call timed out after ${limitMs} ms. ${UNKNOWN}${signInNote}`);

export function serviceDown(
  { name, life, history, isStartable }: Upstream,
  fate = 'The call was not sent.',
): CallFailure {
  const why = life.status.startsWith('disconnect') && isStartable ? '' : ` ${history.error ?? ''}`;
  return new CallFailure('service-down', `The server "${name}" is ${life.status}. ${fate}${why}`.trim());
}

/** The pages that a 2025 server wants the person to visit before the call is made again. */
function pagesToVisit(error: unknown): string {
  const { elicitations } = (error as { data?: { elicitations?: unknown } }).data ?? {};
  if (codeOf(error) !== URL_ELICITATION_REQUIRED || !Array.isArray(elicitations)) return '';
  return elicitations
    .filter(isRecord)
    .map(({ message, url }) => `\n- ${String(message)}: ${String(url)}`)
    .join('');
}

export function failureOf(error: unknown, upstream: Upstream, link: Link): CallFailure {
  const subject = `The server "${upstream.name}"`;
  const status = statusOf(error);
  if (error instanceof SignInFailed) {
    return new CallFailure('call-refused', `${subject} did not run the call. ${upstream.safeText(error.message)}`);
  }
  if (isAnswer(error) || (status !== undefined && status < 500)) {
    upstream.history.response = Date.now();
    const said = upstream.safeText(describeFailure(error) + pagesToVisit(error));
    if (codeOf(error) !== MISSING_CAPABILITY) {
      return new CallFailure('call-refused', `${subject} answered with an error: ${said}`);
    }
    const hint = upstream.role.capabilities.elicitation ? '' : ' The bridge has no `onElicit`.';
    return new CallFailure('call-refused', `${subject} has a question that nobody can answer.${hint} ${said}`);
  }
  const why = upstream.safeText(link.lostBecause ?? describeFailure(error));
  return new CallFailure('outcome-unknown', `${subject} gave no result for the call. ${UNKNOWN} ${why}`);
}
