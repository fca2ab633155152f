import { statSync } from 'node:fs';
import { isRecord, type Location, ProjectError, readJsonFile } from '@class2mcp/core/internal';
import type { Listing } from '@class2mcp/core/internal/run';
import { placesIn } from './schema-places.js';

const CODE = 'invalid-snapshot';
const FIX = 'Save one from the last release: class2mcp list --json > tools.json';

type Check = (value: unknown) => boolean;
const isText: Check = (value) => typeof value === 'string';
const isArguments: Check = (value) =>
  Array.isArray(value) && value.every((each) => isRecord(each) && isText(each.name));
// A misspelt type allows no value, and no change could break a caller who can send nothing.
const TYPES: unknown[] = [undefined, 'null', 'boolean', 'integer', 'number', 'string', 'array', 'object'];
const isSchema: Check = (value) =>
  isRecord(value) && placesIn(value).every(({ schema }) => [schema.type].flat().every((type) => TYPES.includes(type)));

/** Only what a comparison reads. Any other key may come or go, so that every release reads every snapshot. */
const NEEDED: Record<keyof Listing, Record<string, Check>> = {
  tools: { name: isText, inputSchema: isSchema, outputSchema: (value) => value === undefined || isSchema(value) },
  resources: { uri: isText },
  resourceTemplates: { uriTemplate: isText },
  prompts: { name: isText, arguments: (value) => value === undefined || isArguments(value) },
};

export interface Snapshot extends Listing {
  /** Where one of its entries is in the file. */
  locate(entry: object): Location;
}

/** Reads what `class2mcp list --json` printed. */
export function readSnapshot(file: string): Snapshot {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new ProjectError({ code: CODE, location: { file }, message: 'There is no such file.', fix: FIX });
  }
  const data = readJsonFile(file, CODE);
  const refuse = (path: PropertyKey[], message: string): never => {
    throw new ProjectError({ code: CODE, location: data.locate(path), message, fix: FIX });
  };
  const { value } = data;
  // An empty snapshot would pass every change, and is what a failed `list > tools.json` leaves behind.
  if (!isRecord(value) || !Object.keys(NEEDED).some((list) => list in value)) {
    return refuse([], 'This is not the output of class2mcp list --json: it has no "tools".');
  }
  const paths = new Map<unknown, PropertyKey[]>();
  const lists = Object.entries(NEEDED).map(([list, checks]) => {
    const entries = value[list] ?? [];
    if (!Array.isArray(entries)) return refuse([list], `"${list}" is not a list.`);
    entries.forEach((entry: unknown, index) => {
      paths.set(entry, [list, index]);
      const wrong = Object.keys(checks).find((key) => !isRecord(entry) || !checks[key]!(entry[key]));
      if (wrong) refuse([list, index, wrong], `Entry ${index + 1} of "${list}" has no valid "${wrong}".`);
    });
    return [list, entries];
  });
  return { ...(Object.fromEntries(lists) as Listing), locate: (entry) => data.locate(paths.get(entry)!) };
}
