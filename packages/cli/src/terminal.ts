import { stripVTControlCharacters } from 'node:util';
import { guardStdout } from '@class2mcp/core/internal';

const CODES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };

export type Style = Record<keyof typeof CODES, (text: string) => string>;

function styleFor(stream: NodeJS.WriteStream): Style {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isForced = FORCE_COLOR !== undefined && !['0', 'false'].includes(FORCE_COLOR);
  const isOn = !NO_COLOR && (isForced || (stream.isTTY && TERM !== 'dumb' && FORCE_COLOR === undefined));
  const entries = Object.entries(CODES).map(([name, [on, off]]) => [
    name,
    (text: string) => (isOn && text ? `\u001b[${on}m${text}\u001b[${off}m` : text),
  ]);
  return Object.fromEntries(entries);
}

/** Colours for stdout: none in a pipe, or with `NO_COLOR`. */
export const style = styleFor(process.stdout);
export const stderrStyle = styleFor(process.stderr);

/** A user's text, with nothing in it that a terminal would obey. */
export function plain(text: string): string {
  return text.replaceAll(/(?![\n\t])\p{Cc}/gu, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Rows of cells, as lines whose columns are aligned. */
export function columns(rows: string[][]): string[] {
  const width = (cell = ''): number => stripVTControlCharacters(cell).length;
  const widths = (rows[0] ?? []).map((_, column) => rows.reduce((most, row) => Math.max(most, width(row[column])), 0));
  const padded = (cell: string, column: number): string => cell + ' '.repeat(widths[column]! - width(cell));
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
}

/** Writes a line of results to the real stdout. `console.log` goes to stderr. */
export function print(text: string): void {
  // The reader of a pipe may leave early, as `head` does.
  if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', () => {});
  guardStdout()(`${text}\n`);
}

/** Ends the process once its output is out, whatever timers and connections the user's code has left open. */
export async function exit(code: number): Promise<never> {
  await new Promise((done) => guardStdout()('', done));
  await new Promise((done) => process.stderr.write('', done));
  process.exit(code);
}
