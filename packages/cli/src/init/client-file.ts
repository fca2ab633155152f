// Adds a server to a client's file, and keeps the rest of it: other servers, comments, indentation and line ends.
import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isRecord, locationAt, messageOf, type Problem, ProjectError } from '@class2mcp/core/internal';
import { applyEdits, modify, parse, type ParseError, printParseErrorCode } from 'jsonc-parser';

const BOM = '\uFEFF';

export interface Addition {
  file: string;
  key: string;
  name: string;
  entry: object;
}

function leftAlone(
  { file, key, name, entry }: Addition,
  why: string,
  location: Problem['location'] = { file },
): ProjectError {
  return new ProjectError({
    code: 'client-file',
    location,
    message: `${why} It was left as it is.`,
    fix: `Mend that and run this again, or add this to "${key}" yourself:\n${JSON.stringify(name)}: ${JSON.stringify(entry)}`,
  });
}

function serversIn(text: string, addition: Addition): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const location = locationAt(addition.file, text, errors[0].offset);
    throw leftAlone(addition, `The file is not JSON (${printParseErrorCode(errors[0].error)}).`, location);
  }
  if (value !== undefined && !isRecord(value)) throw leftAlone(addition, 'The file does not hold an object.');
  const servers = value?.[addition.key] === undefined ? {} : value[addition.key];
  if (!isRecord(servers)) throw leftAlone(addition, `"${addition.key}" is not an object.`);
  return servers;
}

/** Nothing if the server is there already. */
function withServer(text: string, addition: Addition): string | undefined {
  const { key, name, entry } = addition;
  const has = (servers: Record<string, unknown>): boolean => isDeepStrictEqual(structuredClone(servers[name]), entry);
  const before = serversIn(text, addition);
  if (Object.hasOwn(before, name)) {
    if (has(before)) return undefined;
    throw leftAlone(addition, `The file already has another server named ${JSON.stringify(name)}.`);
  }
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: !indent.startsWith('\t'),
    tabSize: indent.length,
    insertFinalNewline: true,
  };
  const edited = applyEdits(text, modify(text, [key, name], entry, { formattingOptions }));
  // The edit goes into the first of two equal keys, and a client reads the last.
  if (!has(serversIn(edited, addition))) throw leftAlone(addition, `The file has "${key}" twice.`);
  return edited;
}

/** Through a second file, so that a failure leaves the first whole. It may hold secrets, so it keeps its mode. */
function replaceFile(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  const [target, mode] = existsSync(file) ? [realpathSync(file), statSync(file).mode] : [file, undefined];
  writeFileSync(`${target}.partial`, text, { mode });
  renameSync(`${target}.partial`, target);
}

/** Returns false if the same entry was there already. */
export function addServer(addition: Addition): boolean {
  const onDisk = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw leftAlone(addition, `The file cannot be changed: ${messageOf(error)}.`);
    }
  };
  const { file } = addition;
  const bytes = onDisk(() => (existsSync(file) ? readFileSync(file) : Buffer.alloc(0)));
  if (!isUtf8(bytes)) throw leftAlone(addition, 'The file is not in UTF-8.');
  const text = bytes.toString();
  const mark = text.startsWith(BOM) ? BOM : '';
  const edited = withServer(text.slice(mark.length), addition);
  if (edited !== undefined) onDisk(() => replaceFile(file, mark + edited));
  return edited !== undefined;
}
