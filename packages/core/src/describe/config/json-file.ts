import * as jsonc from 'jsonc-parser';
import { type Location, ProjectError } from '../../api/errors/problem.js';
import { readTextFile } from './text-file.js';

/** A parsed file that can say where each of its keys is. */
export interface DataFile {
  value: unknown;
  /** The place of the key at `path`, or of the nearest one above it. */
  locate(this: void, path: PropertyKey[]): Location;
}

export function locationAt(file: string, text: string, offset: number): Location {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { file, line: lines.length, column: lines.at(-1)!.length + 1 };
}

function firstRepeatedKey(node: jsonc.Node): jsonc.Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = child.type === 'property' ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    if (key) seen.add(key.value);
    const below = firstRepeatedKey(child);
    if (below) return below;
  }
  return undefined;
}

/**
 * Reads JSON as editors save it: comments and trailing commas too. A fault is a `ProjectError` with this `code`. So is
 * a repeated key, unless `repeats` allows it.
 */
export function readJsonFile(file: string, code: string, { repeats = false } = {}): DataFile {
  const text = readTextFile(file);
  const errors: jsonc.ParseError[] = [];
  const tree = jsonc.parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const fail = (offset: number, message: string, fix: string): never => {
    throw new ProjectError({ code, location: locationAt(file, text, offset), message, fix });
  };
  if (errors[0]) {
    const what = jsonc
      .printParseErrorCode(errors[0].error)
      .replaceAll(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    fail(
      errors[0].offset,
      `This is not valid JSON: ${what}.`,
      'Mend it there. Keys and text take straight double quotes.',
    );
  }
  const repeated = tree && !repeats && firstRepeatedKey(tree);
  if (repeated) fail(repeated.offset, `The key "${repeated.value}" is there twice.`, 'Keep one of them.');
  const locate = (path: PropertyKey[]): Location => {
    const node = tree && jsonc.findNodeAtLocation(tree, path as jsonc.JSONPath);
    if (!node) return path.length > 0 ? locate(path.slice(0, -1)) : locationAt(file, text, 0);
    return locationAt(file, text, (node.parent?.type === 'property' ? node.parent : node).offset);
  };
  return { value: tree && structuredClone(jsonc.getNodeValue(tree)), locate };
}
