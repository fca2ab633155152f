export type WriteProtocol = (text: string, done?: (error?: Error | null) => void) => boolean;

// On the stream itself, since the command line and the project may each hold a copy of this package.
const REAL_WRITE = Symbol.for('class2mcp.stdout');

/**
 * Sends whatever is written to stdout from now on to stderr, and returns the one way left to reach the real stdout.
 * A second call returns the same function.
 */
export function guardStdout(): WriteProtocol {
  const stdout: NodeJS.WriteStream & { [REAL_WRITE]?: WriteProtocol } = process.stdout;
  if (stdout[REAL_WRITE]) return stdout[REAL_WRITE];
  const write: WriteProtocol = stdout.write.bind(stdout);
  Object.defineProperty(stdout, REAL_WRITE, { value: write });
  stdout.write = ((...args: Parameters<typeof stdout.write>) => {
    process.stderr.write(...args);
    // A writer that was told to wait would wait for a 'drain' of the wrong stream.
    return true;
  }) as typeof stdout.write;
  return write;
}
