import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatLocation } from '../../api/errors/problem.js';

const TOP_FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):(\d+)\)?$/m;

/** The line that threw, in brackets, since the error is shown without its stack. Nothing if that is not in a file. */
export function thrownAt(error: unknown): string {
  const [, path = '', line, column] = TOP_FRAME.exec((error instanceof Error && error.stack) || '') ?? [];
  const file = path.startsWith('file:') ? fileURLToPath(path) : path;
  return isAbsolute(file) ? ` (at ${formatLocation({ file, line: Number(line), column: Number(column) })})` : '';
}
