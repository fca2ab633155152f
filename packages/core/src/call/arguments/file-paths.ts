// Reads the files that a call gives as `{ path }`, so that what follows sees only their content.
import { constants, type FileHandle, open, realpath } from 'node:fs/promises';
import { basename, isAbsolute, relative, resolve, sep } from 'node:path';
import { isRecord } from '../../api/json.js';
import { isFileShape } from '../../catalog/file-argument.js';
import type { TypeTable } from '../../catalog/shape.js';
import { shorten } from '../../schema/issues.js';
import { type AnyShape, membersOf } from '../../schema/type-graph.js';
import { intendedMembers } from '../../schema/union-member.js';
import { InvalidArguments } from '../registry.js';

export interface FileAccess {
  /** None for a caller who may give no path. */
  folder: string | undefined;
  /** What is left for the files of this call. */
  maxBytes: number;
}

const refusal = (path: string, why: string): InvalidArguments =>
  new InvalidArguments(`The path ${JSON.stringify(shorten(path, 200))} ${why}.`);

/** Below the folder, with no dot-file on the way. `..` counts as one. */
function isAllowed(folder: string, file: string): boolean {
  const way = relative(folder, file);
  return !isAbsolute(way) && !way.split(sep).some((part) => part.startsWith('.'));
}

/** Every failure looks the same, so that a caller learns nothing of what lies outside the folder. */
async function openBelow(folder: string, path: string): Promise<FileHandle | undefined> {
  try {
    const [given, root] = [resolve(folder, path), await realpath(folder)];
    if (!isAllowed(folder, given) && !isAllowed(root, given)) return undefined;
    const file = await realpath(given);
    // Without the last flag, opening a named pipe would wait for a writer.
    const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
    return isAllowed(root, file) ? await open(file, flags) : undefined;
  } catch {
    return undefined;
  }
}

async function read(path: string, access: FileAccess): Promise<Buffer> {
  if (!access.folder)
    throw refusal(path, 'is not read: only the owner of the server may give one. Give `text` or `base64`');
  const handle = await openBelow(access.folder, path);
  try {
    const found = await handle?.stat();
    if (!found?.isFile())
      throw refusal(path, "is no file in the server's folder. Dot-files and links that lead out of it are not read");
    if ((access.maxBytes -= found.size) < 0) throw refusal(path, "takes this call's files past limits.maxMessageBytes");
    // No more than was counted, even if the file has grown since.
    return found.size === 0
      ? Buffer.alloc(0)
      : Buffer.concat(await handle!.createReadStream({ end: found.size - 1, autoClose: false }).toArray());
  } finally {
    await handle?.close();
  }
}

/** A copy of a value in which each file that was a path has its content. The value has not been checked yet. */
export async function withFilesRead(
  value: unknown,
  shape: AnyShape,
  types: TypeTable,
  access: FileAccess,
): Promise<unknown> {
  if (typeof value !== 'object' || value === null) return value;
  const [found] = intendedMembers(shape, value, types);
  if (!found) return value;
  if (isFileShape(found) && isRecord(value)) {
    const { path, ...file } = value;
    if (typeof path !== 'string') return value;
    if ((file['text'] ?? file['base64'] ?? undefined) !== undefined)
      throw refusal(path, 'is given beside `text` or `base64`');
    return { ...file, name: file['name'] ?? basename(path), base64: (await read(path, access)).toString('base64') };
  }
  const entries: [string, unknown][] = [];
  for (const [key, item] of Object.entries(value)) {
    const inner = shapeAt(found, key);
    entries.push([key, inner ? await withFilesRead(item, inner, types, access) : item]);
  }
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

function shapeAt(shape: ReturnType<typeof membersOf>[number], key: string): AnyShape | undefined {
  if (shape.kind === 'object') return shape.fields.find(({ name }) => name === key)?.shape ?? shape.rest;
  if (shape.kind === 'tuple') return shape.items[Number(key)] ?? shape.rest;
  if (shape.kind === 'map') return shape.values;
  return shape.kind === 'array' || shape.kind === 'set' ? shape.items : undefined;
}
