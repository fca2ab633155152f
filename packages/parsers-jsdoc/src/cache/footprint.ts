// All that the compiler and our own reading have learnt from the disk, files that were looked for in vain included.
// A cache is good for as long as the disk still says the same.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';

export type Look = 'file' | 'folder' | 'listing';

/** What each look found, by its kind and path. */
export type Footprint = Map<`${Look} ${string}`, string>;

const COMPILED = /\.([cm]?[jt]sx?|json)$/i;

const LOOKS: Record<Look, (path: string) => string> = {
  file(path) {
    const stat = statSync(path, { throwIfNoEntry: false });
    if (!stat?.isFile()) return '';
    // Two saves of a source may share a time on a coarse clock. Installed files are too many to read.
    if (path.includes('node_modules')) return `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}`;
    return createHash('sha256').update(readFileSync(path)).digest('base64');
  },
  folder: (path) => (statSync(path, { throwIfNoEntry: false })?.isDirectory() ? realpathSync.native(path) : ''),
  listing: (path) =>
    readdirSync(path, { withFileTypes: true })
      .flatMap((entry) => (entry.isFile() && !COMPILED.test(entry.name) ? [] : entry.name))
      .join('/'),
};

function look(kind: Look, path: string): string {
  try {
    return LOOKS[kind](path);
  } catch (error) {
    return `!${(error as NodeJS.ErrnoException).code}`;
  }
}

/** One for the process, as some of what is read from the disk is remembered for the process. */
let noted: Footprint | undefined;
let isSteady = true;

export function startNoting(): void {
  noted ??= new Map();
}

function keep(key: `${Look} ${string}`, found: string): void {
  isSteady &&= (noted!.get(key) ?? found) === found;
  noted!.set(key, found);
}

/** Call this just before a path is looked at. It costs nothing where there is no cache. */
export function note(kind: Look, path: string): void {
  if (noted) keep(`${kind} ${path}`, look(kind, path));
}

export function hasFile(path: string): boolean {
  note('file', path);
  return existsSync(path);
}

/** Takes on an earlier footprint, if the disk still agrees with all of it. */
export function adopt(earlier: Footprint): boolean {
  for (const [key, found] of earlier) {
    const space = key.indexOf(' ');
    if (look(key.slice(0, space) as Look, key.slice(space + 1)) !== found) return false;
  }
  for (const [key, found] of earlier) keep(key, found);
  return true;
}

/** None if something has changed between two looks. */
export const footprint = (): Footprint | undefined => (isSteady ? noted : undefined);
