/** A command line that has been checked against its command's flags. */
export interface Invocation {
  /** The tool of `call`, or the file of `bridge`. */
  operand: string;
  paths: string[];
  flags: {
    config?: string;
    cwd?: string;
    mount?: boolean;
    yes?: boolean;
    client?: string;
    port?: number;
    host?: string;
    json?: boolean;
    'no-cache'?: boolean;
    args?: string;
    tool?: string;
    out?: string;
    check?: boolean;
    strict?: boolean;
    against?: string;
  };
}

/** The exit code; or `serving`, after which the command ends the process itself. */
export type Outcome = 0 | 1 | 2 | 'serving';

/** Each file in `commands/` exports this. A `ProjectError` from it exits 1. */
export interface Command {
  run(this: void, invocation: Invocation): Promise<Outcome>;
}

/** The command line is wrong. Exits 2. */
export class UsageError extends Error {}
