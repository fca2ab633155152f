import { isAbsolute, relative, sep } from 'node:path';
import { types } from 'node:util';

/** A place in a file. Lines and columns count from 1. */
export interface Location {
  file: string;
  line: number;
  column: number;
}

/** A fault in the user's project: where, what, and what to do. `docs/reference/errors.md` explains each code. */
export interface Problem {
  code: string;
  message: string;
  fix?: string;
  location?: Pick<Location, 'file'> & Partial<Location>;
  /** What it is about, such as `OrderService.list`. */
  subject?: string;
}

export function formatLocation({ file, line, column }: NonNullable<Problem['location']>): string {
  const path = isAbsolute(file) ? relative(process.cwd(), file).replaceAll(sep, '/') : file;
  return [path, line, column].filter((part) => part !== undefined).join(':');
}

export function formatProblem({ code, message, fix, location, subject }: Problem): string {
  const heading = [location && formatLocation(location), subject].filter(Boolean).join('  ');
  const body = [`${message}  [${code}]`, fix].filter(Boolean).join('\n');
  return heading ? `${heading}\n${body.replaceAll(/^/gm, '  ')}` : body;
}

/** Tells of a problem that does not stop the start. */
export function warn(problem: Problem): void {
  process.stderr.write(`warning: ${formatProblem(problem)}\n`);
}

/** Stops the start. Its message is all that the user needs, so it has no stack. */
export class ProjectError extends Error {
  override readonly name = 'ProjectError';
  /** The code of the first problem. */
  readonly code: string;
  declare readonly problems: Problem[];

  constructor(problems: Problem | Problem[], options?: ErrorOptions) {
    const all = [problems].flat();
    super(all.map(formatProblem).join('\n\n'), options);
    this.code = all[0]!.code;
    this.stack = `${this.name}: ${this.message}`;
    Object.defineProperty(this, 'problems', { value: all });
  }
}

/** Under Jest, an error may come from outside the sandbox, where `Error` is another class. */
const isError = (value: unknown): value is Error => value instanceof Error || types.isNativeError(value);

/** By name, since a project may hold two copies of this package. */
export function isProjectError(error: unknown): error is ProjectError {
  return isError(error) && error.name === 'ProjectError' && 'problems' in error;
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  if (isError(error)) return error.message;
  try {
    return String(error);
  } catch {
    return 'a value that is not an error';
  }
}
