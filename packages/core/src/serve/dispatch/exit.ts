const FLUSH_MS = 1000;

/** Exits once the log has been written, or after a second if nobody reads it. */
export function exitSoon(code?: number): void {
  const exit = (): never => process.exit(code ?? process.exitCode);
  process.stderr.write('', exit);
  setTimeout(exit, FLUSH_MS);
}
