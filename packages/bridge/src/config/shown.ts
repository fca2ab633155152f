import { win32 } from 'node:path';
import type { TransportType } from '../models/types.js';
import { mapValues } from '../schema/keyword-values.js';
import { MASK, type Secrets } from './secrets.js';
import type { ServerEntry } from './server-config.js';
import { substitute } from './variables.js';

/** A server's config as responses show it. */
export type ShownConfig = {
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  envFile?: string;
  cwd?: string;
  url?: string;
  headers?: Record<string, string>;
  transport?: string;
  app?: true;
  disabled?: true;
};

export function showConfig({ target, folder, disabled }: ServerEntry, secrets: Secrets): ShownConfig {
  const fill = (text: string): string => substitute(text, folder, () => MASK);
  const show = (text: string | undefined): string | undefined => text && secrets.scrub(secrets.maskUrls(fill(text)));
  const hide = (values: Record<string, string> | undefined): Record<string, string> | undefined =>
    values && mapValues(values, (value) => (value.includes('${') ? MASK : secrets.hide(value)));
  let shown: ShownConfig = target.kind === 'app' ? { app: true } : {};
  if (target.kind === 'http') {
    const headers = hide(target.headers);
    shown = { url: show(target.url), headers, transport: target.transport };
  } else if (target.kind === 'stdio') {
    const env = hide(target.env);
    const [command, ...args] = secrets.maskArguments([target.command, ...(target.args ?? [])].map(fill));
    const paths = { envFile: show(target.envFile), cwd: show(target.cwd) };
    shown = { command: show(command), args: target.args && args.map((arg) => secrets.scrub(arg)), env, ...paths };
  }
  if (disabled) shown.disabled = true;
  return Object.fromEntries(Object.entries(shown).filter(([, value]) => value !== undefined));
}

const programOf = (command: string): string => win32.basename(command.toLowerCase()).replace(/\.(?:exe|cmd|bat)$/, '');

const RUNTIMES: [RegExp, TransportType][] = [
  [/^(?:python[\d.]*w?|py|uvx?|pipx|poetry)$|\.py$/, 'stdio_python'],
  [/^(?:node(?:js)?|npx|npm|pnpm|pnpx|yarn|tsx|bunx?|deno)$|\.[cm]?[jt]s$/, 'stdio_node'],
  [/^(?:(?:ba|z|da|k|fi)?sh|cmd|powershell|pwsh)$|\.(?:sh|ps1)$/, 'stdio_shell'],
];

export function stdioTypeOf(command: string): TransportType {
  return RUNTIMES.find(([pattern]) => pattern.test(programOf(command)))?.[1] ?? 'stdio';
}

const TAKES_VALUE =
  /^(?:--(?:python|with[\w-]*|index[\w-]*|extra-index-url|default-index|registry|cache|prefix|directory|env-file)|-[pwc])$/;

/** The package that `npx` or `uvx` runs, as it is written. */
export function packageNameOf({ command = '', args = [] }: ShownConfig): string | null {
  const words = programOf(command) === 'cmd' && /^\/c$/i.test(args[0] ?? '') ? args.slice(1) : [command, ...args];
  const runner = programOf(words[0] ?? '');
  if (!['npx', 'uvx', 'bunx', 'pnpx'].includes(runner)) return null;
  const names = runner === 'uvx' ? ['--from'] : ['--package', '-p'];
  for (let at = 1; at < words.length; at++) {
    const [flag, ...value] = words[at]!.split('=') as [string, ...string[]];
    if (!flag.startsWith('-')) return words[at]!;
    if (names.includes(flag)) return value.length > 0 ? value.join('=') : (words[at + 1] ?? null);
    if (value.length === 0 && TAKES_VALUE.test(flag)) at++;
  }
  return null;
}
