import type { AuthInfo, CallToolResult, GetPromptResult, Icon, ReadResourceResult } from '@modelcontextprotocol/server';
import type { McpContext } from '../context.js';
import type { ToolConfig } from '../decorators/options.js';
import type { Awaitable, Class } from '../json.js';
import type { Store } from '../store.js';

/** The default export of the module that `class2mcp build` writes. What else it holds is not public. */
export interface Catalog {
  readonly format: number;
}

/** A tool, resource or prompt. */
export interface EntryName {
  kind: 'tool' | 'resource' | 'prompt';
  name: string;
}

type McpResult = CallToolResult | ReadResourceResult | GetPromptResult;

/** Runs around every call. */
export type Middleware = (
  call: EntryName & { arguments: Record<string, unknown>; context: McpContext },
  next: () => Promise<McpResult>,
) => Awaitable<McpResult>;

export interface RoutesOptions {
  /** A Nest, Express, Koa or Fastify application or an `http.Server`, or an async function that returns one. */
  app?: object;
  /** The application's own entry file, or a function that imports it. Its HTTP servers open no port. */
  entry?: string | (() => unknown);
  /** With `entry`: the port that the server with the routes asks for, where several could be meant. */
  port?: number;
  /** With `entry`: the application opens its own port, and `/mcp` is answered there. */
  mount?: boolean;
  /** Where the application listens, in place of `app`. */
  url?: string;
  /** What comes before each route's path. */
  prefix?: string;
  /** More of the caller's headers to pass on. */
  forwardHeaders?: string[];
  /** Headers of the server's own, such as a credential. */
  headers?(this: void, context: McpContext): Awaitable<Record<string, string>>;
}

export interface AuthOptions {
  /** The authorisation server. */
  issuer: string;
  /** This server's public URL, which is the audience of its tokens. */
  resource: string;
  /** Where the issuer's keys are. Without it, they are found from the issuer's metadata. */
  jwksUrl?: string;
  /** What a token's `aud` may be, besides `resource`. */
  audience?: string | string[];
  /** The claims that hold a token's scopes, as dotted paths. By default `scope` and `scp`. */
  scopeClaims?: string[];
  /** Checks a token that is no JWT. Throws to refuse it. */
  verify?(this: void, token: string): Awaitable<AuthInfo>;
}

export interface Limits {
  /** 4 MiB. */
  maxMessageBytes?: number;
  /** 64. */
  maxDepth?: number;
  /** 4 MiB. */
  maxResultBytes?: number;
  /** 60 s. */
  timeoutMs?: number;
  /** Calls and open streams at once. 10,000. */
  maxCalls?: number;
  /** The memory for all that is being read, held by a call, kept, or waiting to be written. From the heap's limit. */
  maxHeldBytes?: number;
  /** For each caller. Off. */
  rate?: { calls: number; perMs: number };
}

export interface ResultsOptions {
  /** A longer result is sent in parts, and `get_result` gives the next. */
  maxChars?: number;
  /** A tool whose result holds an array of objects takes `fields`, the paths to keep. */
  fields?: boolean;
}

export interface TasksOptions {
  /** How long a client without the tasks extension waits for one answer. 20 s. */
  waitMs?: number;
  /** How long a task's outcome is kept. */
  ttlMs?: number;
  /** Runs tasks on several nodes: `redisTasks(url)` of `@class2mcp/redis`. Without it, they live in the process. */
  queue?: object;
}

/** The options that shape the tools. `class2mcp build` fixes them. */
export interface DescribeOptions {
  /** Which unmarked methods are tools: none (the default), controller routes, or public methods. */
  expose?: 'marked' | 'routes' | 'public';
  /** Globs on `Class.method` that narrow a sweep. */
  include?: string[];
  /** Globs on `Class.method` that are never exposed. */
  exclude?: string[];
  /** `<class>_<method>` in snake case (the default), or the method's name as written. */
  naming?: 'class_method' | 'method';
  /** The order of each chain. `'...'` stands for the parsers that are not listed. */
  parsers?: { description?: string[]; parameter?: string[] };
  /** By id: a path, a module and its options, or `false` to switch a third party's off. */
  plugins?: Record<string, string | false | { from?: string; options?: Record<string, unknown> }>;
  /** Files, folders or globs to read classes from. */
  scan?: string[];
  /** The path of the tsconfig.json to use. */
  tsconfig?: string;
  /** By `Class.method` or a glob: what `@McpTool` would say, with no edit to the class. */
  tools?: Record<string, ToolConfig>;
  /** Decorators whose names suggest a guard or a route, but that a direct call may skip. */
  ignoreDecorators?: string[];
  /** The headers that a route's tool may take as arguments. */
  headerArguments?: string[];
}

/** The options that a call reads. */
export interface CallOptions {
  /** Classes or instances. */
  services?: object[];
  /** The instance for a call. By default from typedi's container, or else one `new Class()`. */
  // oxlint-disable-next-line typescript/no-explicit-any -- so that it can go straight to any container's `get`
  resolve?(this: void, target: Class<any> & (new (...args: any[]) => any), context: McpContext): unknown;
  routes?: RoutesOptions;
  /** `false` sends a structured result without the same JSON as text, to clients that read `structuredContent`. */
  textCopy?: boolean;
  /** `ignore` drops unknown top-level keys, for clients that add their own. */
  unknownArguments?: 'refuse' | 'ignore';
  /** Lets the owner of the process give a file as a `path` below this folder. */
  files?: { folder: string };
}

/** The options of any server, whatever it offers. */
export interface ServeOptions {
  name?: string;
  version?: string;
  instructions?: string;
  icons?: Icon[];
  /** `exposed` shows the model the message of every error. */
  errors?: 'masked' | 'exposed';
  middleware?: Middleware[];
  auth?: AuthOptions;
  limits?: Limits;
  /** `false` hides an entry from this caller, and refuses it as unknown. */
  visible?(this: void, entry: EntryName, context: McpContext): Awaitable<boolean>;
  /** How many proxies' `X-Forwarded-For` to believe. */
  trustProxy?: number;
  allowedHosts?: string[];
  allowedOrigins?: string[];
  /** Keeps sessions for 2025 HTTP clients, so that they can be asked questions. */
  legacySessions?: boolean;
  /** Signs state between rounds. Several nodes need the same one. */
  stateKey?: string | Uint8Array;
  /** Shares rate counts, spent confirmations and change notices between nodes. */
  store?: Store;
  /** Lists `search_tools` and `call_tool` in place of the tools. */
  search?: boolean;
  results?: ResultsOptions;
  tasks?: TasksOptions;
  /** `client` trusts a client that cannot be asked to have asked by itself. */
  confirmFallback?: 'refuse' | 'client';
  /** `log` outlives an error that a call throws from a timer or a listener, or a rejection that nobody awaits. */
  strayErrors?: 'log';
}

/** The options of `createMcpApp`, and of the config file. */
export interface McpAppOptions extends DescribeOptions, CallOptions, ServeOptions {
  /** `false` serves nothing and says so. */
  enabled?: boolean;
  /** A built catalog, or a function that imports it. With it, no file is read. */
  catalog?: Catalog | (() => Promise<Catalog | { default: Catalog | { default: Catalog } }>);
}

/**
 * Types a config file.
 *
 * @example
 * ```ts
 * export default defineConfig({ scan: ['src'], parsers: { description: ['jsdoc', '...'] } });
 * ```
 */
export function defineConfig(options: McpAppOptions): McpAppOptions {
  return options;
}
