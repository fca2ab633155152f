import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { formatLocation, ProjectError } from '../../api/errors/problem.js';
import { isRecord } from '../../api/json.js';
import { type DataFile, readJsonFile } from './json-file.js';
import { foldersUp, type Manifest, nearestManifest, readManifest } from './manifest.js';
import { readTextFile } from './text-file.js';

/** A config file. One without `data` is code, and has yet to be run. */
export interface FoundConfig {
  file: string;
  data?: DataFile;
}

const OWN_NAME = /^class2mcp\.config\.([cm]?[jt]s|jsonc?|ya?ml)$/i;
const SPRING_NAME = /(^|[\\/])application(-[\w-]+)?\.ya?ml$/i;
const SPRING_KEYS = /^[\s{"']*plugin["']?\s*[:.][^]*\bmcp["']?\s*[:.]/im;

/** In package.json, `plugins` offers parsers and is no configuration. */
function fromManifest({ file, value, locate }: Manifest): FoundConfig | undefined {
  if (value.class2mcp === undefined) return undefined;
  const options = isRecord(value.class2mcp)
    ? Object.fromEntries(Object.entries(value.class2mcp).filter(([key]) => key !== 'plugins'))
    : value.class2mcp;
  if (isRecord(options) && Object.keys(options).length === 0) return undefined;
  return { file, data: { value: options, locate: (path) => locate(['class2mcp', ...path]) } };
}

async function fromYaml(file: string): Promise<FoundConfig> {
  const documents = (await import('./yaml-file.js')).readYamlFile(file).filter(({ value }) => value !== null);
  if (documents[1]) {
    const message = 'This file holds a second YAML document.';
    const location = documents[1].locate(Object.keys(documents[1].value as object).slice(0, 1));
    throw new ProjectError({ code: 'invalid-config', location, message, fix: 'Join the two into one.' });
  }
  return { file, data: documents[0] ?? { value: {}, locate: () => ({ file, line: 1, column: 1 }) } };
}

/** Nothing for a file that is shared with other tools and says nothing to this one. */
async function open(file: string): Promise<FoundConfig | undefined> {
  if (/(^|[\\/])package\.json$/.test(file)) return fromManifest(readManifest(file));
  if (/\.ya?ml$/i.test(file)) {
    // Looked for as text first, since another tool's file may not be YAML until that tool has filled it in.
    const isSpring = !OWN_NAME.test(basename(file)) && SPRING_KEYS.test(readTextFile(file));
    const data = isSpring ? (await import('./application-yml.js')).readApplicationYml(file) : undefined;
    if (data) return { file, data };
    return SPRING_NAME.test(file) ? undefined : fromYaml(file);
  }
  if (/^\.[cm]?[jt]s$/i.test(extname(file))) return { file };
  const data = readJsonFile(file, 'invalid-config');
  return { file, data: { ...data, value: data.value === undefined ? {} : data.value } };
}

/** The file that `--config` names. */
export async function namedConfig(path: string): Promise<FoundConfig> {
  const file = resolve(path);
  const found = statSync(file, { throwIfNoEntry: false })?.isFile() && (await open(file));
  if (found) return found;
  throw new ProjectError({
    code: 'config-not-found',
    location: { file },
    message: 'There is no such file, or it holds no class2mcp options.',
    fix: 'Give --config the path of a config file.',
  });
}

async function configIn(folder: string): Promise<FoundConfig | undefined> {
  const names = readdirSync(folder)
    .filter((name) => OWN_NAME.test(name) || /^(application\.ya?ml|package\.json)$/i.test(name))
    .toSorted();
  const found = (await Promise.all(names.map((name) => open(join(folder, name))))).filter((each) => !!each);
  if (found.length < 2) return found[0];
  throw new ProjectError({
    code: 'two-configs',
    message: `The options are in more than one file: ${found.map((each) => formatLocation(each)).join(' and ')}.`,
    fix: 'Keep them in one, or choose one with --config.',
  });
}

/** The config of this folder, or of the nearest above it in the same package. */
export async function findConfig(start: string): Promise<FoundConfig | undefined> {
  const top = dirname(nearestManifest(start)?.file ?? join(start, 'package.json'));
  for (const folder of foldersUp(start)) {
    const found = await configIn(folder);
    if (found || folder === top) return found;
  }
  return undefined;
}
