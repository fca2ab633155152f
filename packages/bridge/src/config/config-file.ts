import { basename, dirname, resolve } from 'node:path';
import {
  type DataFile,
  isProjectError,
  isRecord,
  messageOf,
  type Problem,
  ProjectError,
  readJsonFile,
} from '@class2mcp/core/internal';
import { type ConfigSource, keyLike, readServerEntry, type ServerEntry } from './server-config.js';

const code = 'bridge-config-invalid';
// Claude Desktop and Cursor; VS Code's mcp.json; VS Code's settings.json, nested or dotted.
const PLACES = [['mcpServers'], ['servers'], ['mcp', 'servers'], ['mcp.servers']];

/** Checks every entry, and reports all their faults at once. */
export function readServers(servers: unknown, source?: ConfigSource): Map<string, ServerEntry> {
  if (!isRecord(servers) || Symbol.iterator in servers) {
    const message = 'The servers must be an object with one key for each.';
    throw new ProjectError({ code, location: source?.locate([]), message });
  }
  const entries = new Map<string, ServerEntry>();
  const problems: Problem[] = [];
  for (const [id, config] of Object.entries(servers)) {
    try {
      entries.set(id, readServerEntry(id, config, source));
    } catch (error) {
      if (!isProjectError(error)) throw error;
      problems.push(...error.problems);
    }
  }
  if (problems.length > 0) throw new ProjectError(problems);
  return entries;
}

function read(file: string): DataFile {
  try {
    return readJsonFile(file, code);
  } catch (cause) {
    if (isProjectError(cause)) throw cause;
    const missing = (cause as { code?: string }).code === 'ENOENT';
    const message = missing ? 'There is no such file.' : `The file cannot be read: ${messageOf(cause)}.`;
    throw new ProjectError({ code: 'bridge-config-unreadable', location: { file }, message }, { cause });
  }
}

function find(root: unknown, place: string[]): { path: string[]; servers: unknown }[] {
  const path: string[] = [];
  let servers = root;
  for (const name of place) {
    const key = isRecord(servers) ? keyLike(servers, name) : undefined;
    if (key === undefined) return [];
    path.push(key);
    servers = (servers as Record<string, unknown>)[key];
  }
  return [{ path, servers }];
}

export function readServersFile(given: string): Map<string, ServerEntry> {
  const file = resolve(given);
  const data = read(file);
  const found = PLACES.flatMap((place) => find(data.value, place));
  if (found.length === 0) {
    const fix = 'List them under "mcpServers", or under "servers" as VS Code does.';
    throw new ProjectError({ code, location: { file }, message: 'It lists no servers.', fix });
  }
  const beside = dirname(file);
  const folder = ['.vscode', '.cursor'].includes(basename(beside)) ? dirname(beside) : beside;
  const entries = new Map<string, ServerEntry>();
  for (const { path, servers } of found) {
    const locate: ConfigSource['locate'] = (below) => data.locate([...path, ...below]);
    for (const [id, entry] of readServers(servers, { folder, locate })) {
      if (entries.has(id))
        throw new ProjectError({ code, location: locate([id]), message: `"${id}" is listed twice.` });
      entries.set(id, entry);
    }
  }
  return entries;
}
