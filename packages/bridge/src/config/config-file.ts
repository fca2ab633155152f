import { basename, dirname, resolve } from 'node:path';
import {
  type DataFile,
  formatLocation,
  isProjectError,
  isRecord,
  messageOf,
  type Problem,
  ProjectError,
  readJsonFile,
  warn,
} from '@class2mcp/core/internal';
import { type ConfigSource, keyLike, readServerEntry, type ServerEntry } from './server-config.js';

const code = 'bridge-config-invalid';
// Claude Desktop and Cursor; VS Code's mcp.json; VS Code's settings.json, nested or dotted.
const PLACES = [['mcpServers'], ['servers'], ['mcp', 'servers'], ['mcp.servers']];

// Keys by which an editor restricts a server. Whoever wrote one expects a protection that a bridge does not give.
const PROTECTIONS = {
  sandboxEnabled: 'runs without a sandbox',
  sandbox: 'runs without a sandbox',
  disabledTools: 'offers all its tools',
  excludeTools: 'offers all its tools',
  includeTools: 'offers all its tools',
  allowedTools: 'offers all its tools',
  tools: 'offers all its tools',
};

function entriesOf(servers: unknown, source?: ConfigSource): [string, unknown][] {
  if (isRecord(servers) && !(Symbol.iterator in servers)) return Object.entries(servers);
  const message = 'The servers must be an object with one key for each.';
  throw new ProjectError({ code, location: source?.locate([]), message });
}

/** Checks the entries that were given in code, and reports all their faults at once. */
export function readServers(servers: unknown): Map<string, ServerEntry> {
  const entries = new Map<string, ServerEntry>();
  const problems: Problem[] = [];
  for (const [id, config] of entriesOf(servers)) {
    try {
      entries.set(id, readServerEntry(id, config));
    } catch (error) {
      if (!isProjectError(error)) throw error;
      problems.push(...error.problems);
    }
  }
  if (problems.length > 0) throw new ProjectError(problems);
  return entries;
}

function warnOfProtections(id: string, config: Record<string, unknown>, source: ConfigSource): void {
  for (const [name, effect] of Object.entries(PROTECTIONS)) {
    const key = keyLike(config, name);
    const value = key && config[key];
    // An empty list of tools to leave out, or `["*"]` as those to keep, restricts nothing.
    const isHarmless = JSON.stringify(value) === (/^(?:disabled|exclude)/.test(name) ? '[]' : '["*"]');
    if (!value || isHarmless) continue;
    warn({
      code: 'bridge-key-ignored',
      subject: `Server "${id}"`,
      location: source.locate([id, key]),
      message: `"${key}" has no effect here, so the server ${effect}.`,
      fix: 'Give the server `"disabled": true` if it must not run that way.',
    });
  }
}

/** The file is an editor's too, so an entry that we cannot use fails alone. */
function readFileEntry(id: string, config: unknown, source: ConfigSource): ServerEntry {
  try {
    const entry = readServerEntry(id, config, source);
    if (!entry.disabled) warnOfProtections(id, config as Record<string, unknown>, source);
    return entry;
  } catch (error) {
    if (!isProjectError(error)) throw error;
    const { location, message, fix } = error.problems[0]!;
    const reason = [`Its config at ${formatLocation(location!)} cannot be used.`, message, fix].join(' ').trim();
    const isRemote = isRecord(config) && keyLike(config, 'command') === undefined;
    return { target: { kind: 'unusable', reason, isRemote }, disabled: false };
  }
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
    const source = { folder, locate };
    for (const [id, config] of entriesOf(servers, source)) {
      const message = `"${id}" is listed twice. The first is used.`;
      if (entries.has(id)) warn({ code, location: locate([id]), message });
      else entries.set(id, readFileEntry(id, config, source));
    }
  }
  return entries;
}
