import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { parseEnv } from 'node:util';
import { readTextFile } from '@class2mcp/core/internal';
import { mapValues } from '../schema/keyword-values.js';
import type { Secrets } from './secrets.js';
import { isHttpUrl, type ServerEntry, type ServerTarget, type UnusableTarget } from './server-config.js';

const VARIABLE = /\$\{(?:(env|input):([^}]*)|(workspaceFolder|workspaceFolderBasename|userHome|pathSeparator|\/))\}/g;

/** Replaces the editors' variables. `fromOutside` answers for `${env:NAME}` and `${input:ID}`. */
export function substitute(
  text: string,
  folder: string | undefined,
  fromOutside: (kind: string, name: string) => string,
): string {
  return text.replaceAll(VARIABLE, (_all, kind: string | undefined, name: string, fixed: string) => {
    if (kind) return fromOutside(kind, name);
    if (fixed === 'userHome') return homedir();
    if (!fixed.startsWith('workspace')) return sep;
    return fixed === 'workspaceFolder' ? resolve(folder ?? '.') : basename(resolve(folder ?? '.'));
  });
}

function readEnvFile(file: string): Record<string, string> {
  try {
    return parseEnv(readTextFile(file)) as Record<string, string>;
  } catch (cause) {
    throw new Error(`Its envFile ${file} cannot be read (${(cause as { code?: string }).code}).`, { cause });
  }
}

/**
 * The target as it is started, with all that is secret in it made known to `secrets`. It runs at each attempt, so a
 * variable that is missing fails this server alone.
 */
export function expandTarget({ target, folder }: ServerEntry, secrets: Secrets): Exclude<ServerTarget, UnusableTarget> {
  if (target.kind === 'unusable') throw new Error(target.reason);
  if (target.kind === 'app') return target;
  const expand = (text: string): string =>
    substitute(text, folder, (kind, name) => {
      if (kind === 'input') throw new Error(`Only an editor can ask for \${input:${name}}. Use \${env:NAME} instead.`);
      const value = process.env[name];
      if (value === undefined) throw new Error(`The environment variable ${name} is not set.`);
      secrets.hide(value);
      return value;
    });
  const hidden = (values: Record<string, string>): Record<string, string> => {
    for (const value of Object.values(values)) secrets.hide(value);
    return values;
  };
  if (target.kind === 'http') {
    const url = expand(target.url);
    if (!isHttpUrl(url)) throw new Error('With its variables filled in, "url" is no http:// or https:// URL.');
    secrets.maskUrls(url);
    return { ...target, url, headers: hidden(mapValues(target.headers ?? {}, expand)) };
  }
  const path = (text: string): string => resolve(folder ?? '.', expand(text));
  const args = target.args?.map(expand) ?? [];
  secrets.maskArguments(args);
  const env = hidden({
    ...(target.envFile && readEnvFile(path(target.envFile))),
    ...mapValues(target.env ?? {}, expand),
  });
  return { kind: 'stdio', command: expand(target.command), args, env, cwd: target.cwd ? path(target.cwd) : folder };
}
