import type { OAuthClientProvider } from '@modelcontextprotocol/client';
import type { McpApp } from '@class2mcp/core';
import { isRecord, type Location, ProjectError } from '@class2mcp/core/internal';

/** How to reach one server, as Claude Desktop, Cursor and VS Code write it. */
export interface ServerConfig {
  command?: string;
  args?: readonly (string | number | boolean)[];
  env?: Record<string, string | number | boolean | null | undefined>;
  /** A `.env` file, read at each start. `env` wins over it. */
  envFile?: string;
  cwd?: string;
  url?: string | URL;
  headers?: Record<string, string | undefined>;
  /** The SDK's OAuth provider, which keeps the client's registration and its tokens. */
  authProvider?: OAuthClientProvider;
  /**
   * Resolves to the query of the callback once the person has signed in at `url`. It is called after the provider's
   * `redirectToAuthorization`. `signal` aborts when the bridge stops waiting.
   */
  authorize?(this: void, url: URL, options: { signal: AbortSignal }): URLSearchParams | Promise<URLSearchParams>;
  /** Without it, a URL is tried as Streamable HTTP and then as SSE. */
  transport?: 'stdio' | 'streamable-http' | 'sse';
  /** The editors' name for `transport`. It also takes `http`. */
  type?: string;
  /** A class2mcp application in this process. */
  app?: McpApp;
  /** Listed as `disconnected`, and not started. */
  disabled?: boolean;
}

export interface StdioTarget {
  kind: 'stdio';
  command: string;
  args?: string[];
  env?: Record<string, string>;
  envFile?: string;
  cwd?: string;
}

export interface OAuthSettings {
  provider: OAuthClientProvider;
  authorize?: ServerConfig['authorize'];
}

export interface HttpTarget {
  kind: 'http';
  url: string;
  headers?: Record<string, string>;
  transport?: 'streamable-http' | 'sse';
  oauth?: OAuthSettings;
}

/** An entry of an editor's file that cannot be used. It is listed, with the reason, and never started. */
export interface UnusableTarget {
  kind: 'unusable';
  reason: string;
  isRemote: boolean;
}

export type ServerTarget = StdioTarget | HttpTarget | { kind: 'app'; app: McpApp } | UnusableTarget;

/** A checked config. Its variables are not expanded yet. */
export interface ServerEntry {
  target: ServerTarget;
  disabled: boolean;
  /** `${workspaceFolder}` and the base of relative paths, for a config from a file. */
  folder?: string;
}

export interface ConfigSource {
  folder: string;
  locate(path: string[]): Location;
}

const plainWord = (word: string): string => word.toLowerCase().replaceAll(/[\s_-]/g, '');
const TRANSPORTS = new Map<string, NonNullable<ServerConfig['transport']>>([
  ['stdio', 'stdio'],
  ['http', 'streamable-http'],
  ['streamablehttp', 'streamable-http'],
  ['sse', 'sse'],
]);
// Editors add keys of their own, so an unknown key is ignored. These misspellings are not: each would lose a setting.
const SLIPS: Record<string, string> = {
  arg: 'args',
  arguments: 'args',
  envs: 'env',
  environment: 'env',
  header: 'headers',
};
const isScalar = (value: unknown): value is string | number | boolean =>
  ['string', 'number', 'boolean'].includes(typeof value);

/** The key of `record` that is `name` in any letter case. */
export const keyLike = (record: object, name: string): string | undefined =>
  Object.keys(record).find((key) => plainWord(key) === plainWord(name));

function oauthFaultOf(provider: unknown, authorize: unknown, url: string | undefined): string | undefined {
  if (provider === undefined) return authorize === undefined ? undefined : '"authorize" needs an "authProvider".';
  if (url === undefined) return 'Only a server with a "url" can have an "authProvider".';
  const has = (method: string): boolean => typeof Reflect.get(Object(provider) as object, method) === 'function';
  if (!has('tokens') || !has('clientInformation')) return '"authProvider" must be an OAuthClientProvider of the SDK.';
  return authorize === undefined || typeof authorize === 'function' ? undefined : '"authorize" must be a function.';
}

/** Checks one server's config. No message quotes a value, since any may be a secret. */
export function readServerEntry(id: string, given: unknown, source?: ConfigSource): ServerEntry {
  const config = isRecord(given) ? given : {};
  const fail = (name: string | undefined, message: string, fix?: string): never => {
    const key = name && keyLike(config, name);
    const location = source?.locate(key ? [id, key] : [id]);
    throw new ProjectError({ code: 'bridge-config-invalid', subject: `Server "${id}"`, location, message, fix });
  };
  const valueOf = (name: string): unknown => config[keyLike(config, name) ?? name] ?? undefined;
  const text = (name: string): string | undefined => {
    const value = valueOf(name);
    if (value instanceof URL) return value.href;
    if (value !== undefined && typeof value !== 'string') return fail(name, `"${name}" must be text.`);
    return value?.trim() || undefined;
  };
  const texts = (name: string): Record<string, string> | undefined => {
    const value = valueOf(name);
    if (value === undefined) return undefined;
    const entries = isRecord(value) ? Object.entries(value).filter(([, one]) => (one ?? null) !== null) : undefined;
    if (!entries?.every(([, one]) => isScalar(one)) || Symbol.iterator in (value as object)) {
      return fail(name, `"${name}" must be an object of names and texts.`);
    }
    return Object.fromEntries(entries.map(([key, one]) => [key, String(one)]));
  };

  if (typeof id !== 'string' || id.trim() === '') fail(undefined, 'A server needs a name.');
  if (!isRecord(given)) fail(undefined, 'Its config must be an object.');
  for (const [slip, meant] of Object.entries(SLIPS)) {
    if (keyLike(config, slip)) fail(slip, `There is no key "${slip}".`, `Write "${meant}".`);
  }
  const disabled = valueOf('disabled') ?? valueOf('enabled') === false;
  if (typeof disabled !== 'boolean') return fail('disabled', '"disabled" must be true or false.');
  const entry = (target: ServerTarget): ServerEntry => ({ target, disabled, folder: source?.folder });

  const [command, url, app] = [text('command'), text('url') ?? text('serverUrl'), valueOf('app')];
  if ([command, url, app].filter(Boolean).length !== 1) {
    fail(undefined, 'It needs exactly one of "command", "url" and "app".');
  }
  const [provider, authorize] = [valueOf('authProvider'), valueOf('authorize')];
  const oauthFault = oauthFaultOf(provider, authorize, url);
  if (oauthFault) fail(provider === undefined ? 'authorize' : 'authProvider', oauthFault);
  const oauth = provider === undefined ? undefined : ({ provider, authorize } as OAuthSettings);
  if (app) {
    const isApp = typeof (app as { connect?: unknown }).connect === 'function';
    if (!isApp) fail('app', '"app" is not a class2mcp application.', 'Give what `await createMcpApp()` returns.');
    return entry({ kind: 'app', app: app as McpApp });
  }
  const named = text('transport') ? 'transport' : 'type';
  const word = text(named);
  const transport = word === undefined ? undefined : TRANSPORTS.get(plainWord(word));
  if (word !== undefined && !transport) fail(named, `"${named}" must be stdio, streamable-http (or http), or sse.`);
  if (url !== undefined) {
    if (transport === 'stdio') return fail(named, 'A stdio server needs "command", not "url".');
    if (!url.includes('${') && !isHttpUrl(url)) fail('url', '"url" must be an http:// or https:// URL.');
    return entry({ kind: 'http', url, headers: texts('headers'), transport, oauth });
  }
  if (transport && transport !== 'stdio') fail(named, `A ${transport} server needs "url", not "command".`);
  const args = valueOf('args');
  if (args !== undefined && !(Array.isArray(args) && args.every(isScalar))) {
    return fail('args', '"args" must be a list of texts.', 'Write one argument in each, as in ["-y", "some-server"].');
  }
  const launch = { args: args?.map(String), env: texts('env'), envFile: text('envFile'), cwd: text('cwd') };
  return entry({ kind: 'stdio', command: command!, ...launch });
}

export const isHttpUrl = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);
