import { type Location, ProjectError } from '../../api/errors/problem.js';
import { isRecord } from '../../api/json.js';
import { unknownKey } from '../../api/options/check.js';
import type { DataFile } from './json-file.js';
import type { McpAppOptions } from '../../api/options/options.js';
import { readYamlFile } from './yaml-file.js';

interface YmlEntry {
  key: string;
  value: unknown;
  location: Location;
}

const PREFIX = 'plugin.mcp.';
const KEYS = ['enabled', 'scope', 'parser.des', 'parser.param', 'parser.params'];
const SWITCH = { true: true, false: false, on: true, off: false, yes: true, no: false };
/** Switches that have no counterpart, since what they turn on is always on. */
const ALWAYS_ON = /^((tool|resource|prompt|complete|root)\.enabled|parser\.strict)$/;

/** Spring reads nested and dotted keys alike, in any letter case. */
function entriesOf(document: DataFile, value = document.value, path: string[] = []): YmlEntry[] {
  if (isRecord(value) && path.length < 8) {
    return Object.entries(value).flatMap(([key, inner]) => entriesOf(document, inner, [...path, key]));
  }
  return value === null ? [] : [{ key: path.join('.').toLowerCase(), value, location: document.locate(path) }];
}

function wrong({ key, location }: YmlEntry, expected: string): ProjectError {
  const message = `The option "${key}" is wrong: expected ${expected}.`;
  return new ProjectError({ code: 'invalid-option', location, message, fix: 'Correct it.' });
}

/** Fills in `${NAME:default}` from the environment, as Spring does. */
function textOf(entry: YmlEntry, value = entry.value): string {
  return String(value).replaceAll(/\$\{([^:}]+)(?::([^}]*))?\}/g, (_, name: string, fallback?: string) => {
    const found = process.env[name] ?? fallback;
    if (found === undefined) throw wrong(entry, `the environment variable ${name} to be set`);
    return found;
  });
}

function choose<T>(entry: YmlEntry, choices: Record<string, T>): T {
  const chosen = textOf(entry).trim().toLowerCase();
  if (!Object.hasOwn(choices, chosen)) throw wrong(entry, Object.keys(choices).join(' or '));
  return choices[chosen]!;
}

function listOf(entry: YmlEntry): string[] {
  const items = [entry.value].flat();
  if (items.some((item) => typeof item !== 'string')) throw wrong(entry, 'parser ids, as a list or with commas');
  return items.flatMap((item) => textOf(entry, item).split(',')).flatMap((id) => id.trim() || []);
}

/** Server2MCP's keys as our options, or nothing if the file has none of them. */
export function readApplicationYml(file: string): DataFile | undefined {
  const options: McpAppOptions = {};
  const places = new Map<unknown, Location>();
  for (const document of readYamlFile(file)) {
    const entries = entriesOf(document);
    const ours = entries.filter(({ key }) => `${key}.`.startsWith(PREFIX));
    if (ours[0] && entries.some(({ key }) => /^spring\.(profiles|config\.activate\..*)$/.test(key))) {
      throw new ProjectError({
        code: 'invalid-config',
        location: ours[0].location,
        message: 'These keys belong to a Spring profile, and class2mcp has no profiles.',
        fix: 'Move them to a document with no profile. A value may be ${VARIABLE:default}.',
      });
    }
    for (const entry of ours) {
      const key = entry.key.slice(PREFIX.length);
      if (ALWAYS_ON.test(key)) {
        if (choose(entry, SWITCH) || key === 'parser.strict') continue;
        throw wrong(entry, 'true, since a whole kind cannot be switched off. Use @McpIgnore() or "exclude"');
      }
      if (!KEYS.includes(key)) {
        const known = KEYS.map((each) => PREFIX + each);
        throw new ProjectError(unknownKey([entry.key], known, () => entry.location));
      }
      const chain = key === 'parser.des' ? 'description' : 'parameter';
      if (key === 'enabled') options.enabled = choose(entry, SWITCH);
      else if (key === 'scope') options.expose = choose(entry, { interface: 'routes', custom: 'marked' } as const);
      else if (listOf(entry).length > 0) (options.parsers ??= {})[chain] = listOf(entry);
      places.set(key.startsWith('parser') ? chain : key, entry.location);
    }
  }
  const [first] = places.values();
  return first && { value: options, locate: (path) => places.get(path[1]) ?? first };
}
