import { type Location, ProjectError } from '../../api/errors/problem.js';
import { isRecord } from '../../api/json.js';
import { unknownKey } from '../../api/options/check.js';
import type { DataFile } from './json-file.js';
import type { McpAppOptions } from '../../api/options/options.js';
import { readYamlFile } from './yaml-file.js';

interface Setting {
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
function settingsOf(document: DataFile, value = document.value, path: string[] = []): Setting[] {
  if (isRecord(value) && path.length < 8) {
    return Object.entries(value).flatMap(([key, inner]) => settingsOf(document, inner, [...path, key]));
  }
  return value === null ? [] : [{ key: path.join('.').toLowerCase(), value, location: document.locate(path) }];
}

function wrong({ key, location }: Setting, expected: string): ProjectError {
  const message = `The option "${key}" is wrong: expected ${expected}.`;
  return new ProjectError({ code: 'invalid-option', location, message, fix: 'Correct it.' });
}

/** Fills in `${NAME:default}` from the environment, as Spring does. */
function textOf(setting: Setting, value = setting.value): string {
  return String(value).replaceAll(/\$\{([^:}]+)(?::([^}]*))?\}/g, (_, name: string, fallback?: string) => {
    const found = process.env[name] ?? fallback;
    if (found === undefined) throw wrong(setting, `the environment variable ${name} to be set`);
    return found;
  });
}

function choose<T>(setting: Setting, choices: Record<string, T>): T {
  const chosen = textOf(setting).trim().toLowerCase();
  if (!Object.hasOwn(choices, chosen)) throw wrong(setting, Object.keys(choices).join(' or '));
  return choices[chosen]!;
}

function listOf(setting: Setting): string[] {
  const items = [setting.value].flat();
  if (items.some((item) => typeof item !== 'string')) throw wrong(setting, 'parser ids, as a list or with commas');
  return items.flatMap((item) => textOf(setting, item).split(',')).flatMap((id) => id.trim() || []);
}

/** Server2MCP's keys as our options, or nothing if the file has none of them. */
export function readApplicationYml(file: string): DataFile | undefined {
  const options: McpAppOptions = {};
  const places = new Map<unknown, Location>();
  for (const document of readYamlFile(file)) {
    const settings = settingsOf(document);
    const ours = settings.filter(({ key }) => `${key}.`.startsWith(PREFIX));
    if (ours[0] && settings.some(({ key }) => /^spring\.(profiles|config\.activate\..*)$/.test(key))) {
      throw new ProjectError({
        code: 'invalid-config',
        location: ours[0].location,
        message: 'These keys belong to a Spring profile, and class2mcp has no profiles.',
        fix: 'Move them to a document with no profile. A value may be ${VARIABLE:default}.',
      });
    }
    for (const setting of ours) {
      const key = setting.key.slice(PREFIX.length);
      if (ALWAYS_ON.test(key)) {
        if (choose(setting, SWITCH) || key === 'parser.strict') continue;
        throw wrong(setting, 'true, since a whole kind cannot be switched off. Use @McpIgnore() or "exclude"');
      }
      if (!KEYS.includes(key)) {
        const known = KEYS.map((each) => PREFIX + each);
        throw new ProjectError(unknownKey([setting.key], known, () => setting.location));
      }
      const chain = key === 'parser.des' ? 'description' : 'parameter';
      if (key === 'enabled') options.enabled = choose(setting, SWITCH);
      else if (key === 'scope') options.expose = choose(setting, { interface: 'routes', custom: 'marked' } as const);
      else if (listOf(setting).length > 0) (options.parsers ??= {})[chain] = listOf(setting);
      places.set(key.startsWith('parser') ? chain : key, setting.location);
    }
  }
  const [first] = places.values();
  return first && { value: options, locate: (path) => places.get(path[1]) ?? first };
}
