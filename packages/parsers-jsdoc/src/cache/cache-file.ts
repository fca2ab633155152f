// A cache's file under node_modules/.cache. It holds code that will be run, so only its owner may have written it.
import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { foldersUp } from '@class2mcp/core/internal';

/** The projects of a monorepo share one folder. */
const MOST_FILES = 8;
const MOST_BYTES = 64 * 2 ** 20;
const DIGEST_BYTES = 32;

const digestOf = (data: Buffer | string): Buffer => createHash('sha256').update(data).digest();

/** None for a project that has no node_modules. */
export function cacheFileOf(root: string, tsconfig: string | undefined): string | undefined {
  const installed = foldersUp(root)
    .map((folder) => join(folder, 'node_modules'))
    .find(fs.existsSync);
  const name = digestOf(JSON.stringify([root, tsconfig, process.version])).toString('hex', 0, 12);
  return installed && join(installed, '.cache/class2mcp', name);
}

function isPrivate({ uid, mode }: fs.Stats): boolean {
  // Windows has neither user numbers nor these bits.
  return !process.getuid || (uid === process.getuid() && (mode & 0o077) === 0);
}

function readOwn(file: string): Buffer | undefined {
  const handle = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const stat = fs.fstatSync(handle);
    return isPrivate(stat) && stat.size <= MOST_BYTES ? fs.readFileSync(handle) : undefined;
  } finally {
    fs.closeSync(handle);
  }
}

/** None if the file is missing, damaged or another user's. */
export function readCacheFile(file: string): unknown {
  try {
    const bytes = readOwn(file);
    const body = bytes?.subarray(DIGEST_BYTES);
    return body && digestOf(body).equals(bytes!.subarray(0, DIGEST_BYTES)) ? deserialize(body) : undefined;
  } catch {
    return undefined;
  }
}

function dropOldest(folder: string): void {
  const files = fs.readdirSync(folder).map((name) => join(folder, name));
  if (files.length <= MOST_FILES) return;
  const dated = files.map((file) => ({ file, time: fs.statSync(file).mtimeMs })).toSorted((a, b) => b.time - a.time);
  for (const { file } of dated.slice(MOST_FILES)) fs.rmSync(file, { force: true });
}

/** Replaces the file in one step, so that no other process reads half of it. Without `contents`, removes it. */
export function writeCacheFile(file: string, contents?: object): void {
  const draft = join(dirname(file), `${basename(file)}.${randomUUID()}`);
  try {
    const body = contents && serialize(contents);
    if (!body || body.length + DIGEST_BYTES > MOST_BYTES) return fs.rmSync(file, { force: true });
    // Other tools share .cache, so it keeps the usual rights.
    fs.mkdirSync(dirname(dirname(file)), { recursive: true });
    fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(draft, Buffer.concat([digestOf(body), body]), { mode: 0o600, flag: 'wx' });
    fs.renameSync(draft, file);
    dropOldest(dirname(file));
  } catch {
    // A full or read-only disk only means that the next start is a cold one.
  }
}
