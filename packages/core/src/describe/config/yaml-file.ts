import { type Document, isMap, isScalar, isSeq, LineCounter, type Node, parseAllDocuments } from 'yaml';
import { type Location, messageOf, ProjectError } from '../../api/errors/problem.js';
import type { DataFile } from './json-file.js';
import { readTextFile } from './text-file.js';

function offsetOf(document: Document, path: PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
    node = isSeq(node) ? node.items[key as number] : pair?.value;
    offset = ((pair?.key ?? node) as Node | undefined)?.range?.[0] ?? offset;
  }
  return offset;
}

/** Each document of a YAML file. */
export function readYamlFile(file: string): DataFile[] {
  const lineCounter = new LineCounter();
  const text = readTextFile(file).replaceAll(/\r\n?/g, '\n');
  const locationAt = (offset: number): Location => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line: Math.max(line, 1), column: col };
  };
  const invalid = (offset: number, what: string): ProjectError =>
    new ProjectError({
      code: 'invalid-config',
      location: locationAt(offset),
      message: `This is not valid YAML: ${what}.`,
      fix: text.includes('\u00a0')
        ? 'The file has a no-break space. Replace it with a plain one.'
        : 'Mend it there. Indent with spaces, and quote a value that starts with *, @ or another sign.',
    });
  return parseAllDocuments(text, { lineCounter, prettyErrors: false, merge: true }).map((document) => {
    const [error] = document.errors;
    if (error) throw invalid(error.pos[0], error.message);
    try {
      return { value: document.toJS(), locate: (path) => locationAt(offsetOf(document, path)) };
    } catch (cause) {
      throw invalid(document.range[0], messageOf(cause));
    }
  });
}
