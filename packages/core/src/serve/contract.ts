import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AuthInfo, CallToolResult, Tool, Transport } from '@modelcontextprotocol/server';
import type { Registry } from '../call/registry.js';
import type { CallOptions, ServeOptions } from '../api/options/options.js';
import type { Awaitable } from '../api/json.js';

export interface ListenOptions {
  /** 3000. With 0, the system picks one. */
  port?: number;
  /** 127.0.0.1. */
  host?: string;
  /** `/mcp`. */
  path?: string;
}

/** Who makes a call from code, and how. */
export interface AppCallOptions {
  /** The caller, who then has only these scopes. Without it, whoever started the process, who has them all. */
  auth?: AuthInfo;
  /** What `context.headers` gives, and what a route is sent as if the caller had come over HTTP. */
  headers?: Headers | Record<string, string>;
  /** Cancels the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Answers the question of a tool with `confirm`. Without it, such a tool is refused. */
  confirm?(this: void, question: string): Awaitable<boolean>;
}

/**
 * A server of the application's tools, resources and prompts.
 *
 * @example
 * ```ts
 * const app = await createMcpApp({ services: [OrderService] });
 * const { url } = await app.listen({ port: 3000 });
 * ```
 */
export interface McpApp {
  /** Serves on stdin and stdout, and sends all other output to stderr. The process exits when stdin closes. */
  serveStdio(this: void): Promise<void>;
  /** Serves Streamable HTTP, and `GET /healthz`. */
  listen(this: void, options?: ListenOptions): Promise<{ url: string }>;
  /**
   * Answers `/mcp` inside another Node server. The third argument is the function that takes other paths, or else the
   * body, where the host has parsed it and keeps it elsewhere than in `request.body`.
   */
  nodeHandler(this: void, request: IncomingMessage, response: ServerResponse, nextOrBody?: unknown): void;
  /** The web form of `nodeHandler`. It answers a path that ends in `/mcp`. */
  fetch(this: void, request: Request): Promise<Response>;
  /** Adds everything to an `McpServer` of `@modelcontextprotocol/server` 2.x or `@modelcontextprotocol/sdk` 1.x. */
  attach(this: void, server: { server: object }): void;
  /** Calls a tool, with every check that a client's call gets. Rejects if this caller has no such tool. */
  call(this: void, name: string, args?: Record<string, unknown>, options?: AppCallOptions): Promise<CallToolResult>;
  /** Every tool, as on the wire. */
  readonly tools: Tool[];
  /** Tells the resource's subscribers that it changed. */
  resourceUpdated(this: void, uri: string): void;
  /** Tells clients to list again, as when what `visible` says has changed. */
  listChanged(this: void): void;
  /** Stops taking calls, finishes those in flight, and lets go of every connection. */
  close(this: void): Promise<void>;
}

/** What the command line, the test kit and the bridge may do besides. */
export interface ServedApp extends McpApp {
  /** As `call`, for a caller who cannot come back: it waits for a long call, and gives a long result whole. */
  callInFull(
    this: void,
    name: string,
    args?: Record<string, unknown>,
    options?: AppCallOptions,
  ): Promise<CallToolResult>;
  /** Waits for the calls in flight and for running tasks. It takes no more jobs from a queue, and closes nothing. */
  drain(this: void): Promise<void>;
  /** Offers another registry from now on, and tells clients that the lists changed. */
  replace(this: void, registry: Registry): void;
  /** Opens a connection in memory, for either era, and returns the client's end. Its caller has every scope. */
  connect(this: void): Transport;
}

/** A route that `listen` answers beside `/mcp`, after the checks of Host and Origin. */
export interface ExtraRoute {
  matches(path: string): boolean;
  /** It needs no token, even where there is `auth`. */
  open?: boolean;
  respond(request: Request, auth: AuthInfo | undefined): Awaitable<Response>;
}

export interface AppHooks {
  routes?: ExtraRoute[];
  /** The registry will be replaced, so clients are told that every list can change. */
  changing?: boolean;
  /** Runs once in `close`, after the calls in flight have finished. */
  onClose?(this: void): Awaitable<void>;
}

export type AppOptions = ServeOptions &
  Pick<CallOptions, 'routes' | 'unknownArguments'> & { name: string; version: string };
