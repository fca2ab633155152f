import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AuthInfo, CallToolResult, Tool, Transport } from '@modelcontextprotocol/server';
import type { Registry } from '../call/registry.js';
import type { ServeOptions } from '../api/options/options.js';
import type { Awaitable } from '../api/json.js';

export interface ListenOptions {
  /** 3000. With 0, the system picks one. */
  port?: number;
  /** 127.0.0.1. */
  host?: string;
  /** `/mcp`. */
  path?: string;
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
  /** Calls a tool as whoever started the process, who has every scope. Rejects if there is no such tool. */
  call(this: void, name: string, args?: Record<string, unknown>): Promise<CallToolResult>;
  /** Every tool, as on the wire. */
  readonly tools: Tool[];
  /** Tells the resource's subscribers that it changed. */
  resourceUpdated(this: void, uri: string): void;
  /** Stops taking calls, finishes those in flight, and lets go of every connection. */
  close(this: void): Promise<void>;
}

/** What the command line, the test kit and the bridge may do besides. */
export interface ServedApp extends McpApp {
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

export type AppOptions = ServeOptions & { name: string; version: string };
