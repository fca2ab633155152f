import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** A file's text: UTF-8, unless a byte order mark says UTF-16. */
export function readTextFile(file: string): string {
  return legacyHookDecode(readFileSync(file), 'utf-8');
}
