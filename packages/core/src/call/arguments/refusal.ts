import type { Entry } from '../../catalog/catalog.js';
import { formatIssues, type Issue } from '../../schema/issues.js';
import { findLostDigits } from '../../schema/lost-digits.js';
import { isOutOfTime } from '../../schema/pattern-time.js';
import { InvalidArguments } from '../registry.js';

export function refusal(entry: Entry, issues: Issue[]): InvalidArguments {
  const name = entry.kind === 'completion' ? entry.argument : entry.name;
  return new InvalidArguments(`Invalid arguments for ${name}:\n${formatIssues(issues)}`);
}

/** A refusal in place of a check that ran out of time. Any other error as it is. */
export function timedOut(entry: Entry, error: unknown): unknown {
  const message = 'matching a text against its pattern took too long. Send a shorter one, or one that matches.';
  return isOutOfTime(error) ? refusal(entry, [{ path: [], message }]) : error;
}

export function refuseLostDigits(entry: Entry, args: unknown): void {
  const issue = findLostDigits(args);
  if (issue) throw refusal(entry, [issue]);
}
