import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { isRecord } from '../../api/json.js';

export type WriteProtocol = (text: string | Uint8Array, done?: (error?: Error | null) => void) => boolean;

// On the stream itself, since the command line and the project may each hold a copy of this package.
const REAL_WRITE = Symbol.for('class2mcp.stdout');

const [STDOUT, STDERR] = [1, 2];
const FILE_WRITERS = ['write', 'writeSync', 'writev', 'writevSync', 'writeFile', 'writeFileSync', 'appendFileSync'];
const SPAWNERS = ['spawn', 'spawnSync', 'execSync', 'execFileSync'];

function rewriteArguments(module: object, names: string[], rewrite: (args: unknown[]) => unknown[]): void {
  for (const name of names) {
    const apply = (target: () => unknown, self: unknown, args: unknown[]): unknown =>
      Reflect.apply(target, self, rewrite(args));
    Reflect.set(module, name, new Proxy(Reflect.get(module, name), { apply }));
  }
}

/** A child that inherited stdout would write into the protocol, and one that inherited stdin would eat it. */
function withoutProtocolStreams(options: unknown): unknown {
  if (!isRecord(options)) return options;
  const stdio = options['stdio'] === 'inherit' ? ['inherit', 'inherit', 'inherit'] : options['stdio'];
  if (!Array.isArray(stdio)) return options;
  const redirect = (stream: unknown, fd: number): unknown => {
    const source = stream === 'inherit' ? fd : stream;
    if (source === STDOUT || source === process.stdout) return STDERR;
    return source === 0 ? 'ignore' : stream;
  };
  return { ...options, stdio: stdio.map(redirect) };
}

/** `fork` inherits by default, and needs its channel named once `stdio` is a list. */
function forkArguments([path, ...rest]: unknown[]): unknown[] {
  const options = rest.find(isRecord) ?? {};
  const stdio = options['stdio'] ?? (options['silent'] ? 'pipe' : 'inherit');
  const listed = stdio === 'inherit' ? [stdio, stdio, stdio, 'ipc'] : stdio;
  return [path, rest.find(Array.isArray) ?? [], withoutProtocolStreams({ ...options, stdio: listed })];
}

/**
 * Sends whatever is written to stdout from now on to stderr, and returns the one way left to reach the real stdout.
 * A second call returns the same function. Node cannot move a file descriptor, so each way of writing to it is wrapped.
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
  rewriteArguments(fs, FILE_WRITERS, ([fd, ...rest]) => [fd === STDOUT ? STDERR : fd, ...rest]);
  rewriteArguments(childProcess, SPAWNERS, (args) => args.map(withoutProtocolStreams));
  rewriteArguments(childProcess, ['fork'], forkArguments);
  syncBuiltinESMExports();
  return write;
}
