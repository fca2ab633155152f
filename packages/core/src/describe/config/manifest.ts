import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isRecord } from '../../api/json.js';
import { type DataFile, readJsonFile } from './json-file.js';

/** A package.json. */
export interface Manifest extends DataFile {
  file: string;
  value: Record<string, unknown>;
}

/** A folder and then each one above it. */
export function foldersUp(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

export function readManifest(file: string): Manifest {
  const data = readJsonFile(file, 'invalid-config', { repeats: true });
  return { ...data, file, value: isRecord(data.value) ? data.value : {} };
}

/** The package.json in this folder or the nearest above. One that only sets `type`, as in `dist/`, is passed over. */
export function nearestManifest(folder: string): Manifest | undefined {
  let found: Manifest | undefined;
  for (const file of foldersUp(folder).map((each) => join(each, 'package.json'))) {
    if (!existsSync(file)) continue;
    found = readManifest(file);
    if (Object.keys(found.value).join() !== 'type') break;
  }
  return found;
}
