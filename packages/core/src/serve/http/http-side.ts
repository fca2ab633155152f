import { AsyncResource } from 'node:async_hooks';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { warnIfPublic } from '../access/hosts.js';
import { jsonReply, type Reply } from '../access/reply.js';
import type { ExtraRoute, ListenOptions } from '../contract.js';
import { callsPerTurn } from '../limits/limits.js';
import type { ServerParts } from '../sdk-server.js';
import { createEndpoint, type EndpointOptions } from './endpoint.js';
import { type Listener, openListener } from './listener.js';
import { fromNode, sendToNode } from './node-exchange.js';
import { MCP_PATH, pathOf } from './paths.js';
import { createTurns } from './turns.js';
import { fromWeb, toWeb } from './web-exchange.js';

/** For requests that were sent before their sender could know that we are closing. */
const STRAGGLERS_MS = 100;

export interface HttpSideOptions extends EndpointOptions {
  routes: readonly ExtraRoute[];
  /** Whether `close` has been called. */
  closing(this: void): boolean;
}

/** All of HTTP. It is loaded at the first use, so that a server over stdio never pays for it. */
export interface HttpSide {
  listen(options: ListenOptions): Promise<{ url: string }>;
  /** For a request that is known to be the endpoint's. */
  answerNode(request: IncomingMessage, response: ServerResponse, parsedBody?: unknown): void;
  fetch(request: Request, isEndpoint: (path: string) => boolean): Promise<Response>;
  stopAccepting(): Promise<void>;
  close(): Promise<void>;
}

const notFound = (endpoint: string): Reply => jsonReply(404, { error: `Not found. The MCP endpoint is ${endpoint}.` });

export function createHttpSide(parts: ServerParts, options: HttpSideOptions): HttpSide {
  const { gate, limits, routes, closing } = options;
  const mcpEndpoint = createEndpoint(parts, options);
  const listeners: Listener[] = [];
  const nextTurn = createTurns(callsPerTurn(limits));
  const unheld = { limits, hold: undefined };

  function answerNode(request: IncomingMessage, response: ServerResponse, body?: unknown, route?: ExtraRoute): void {
    const incoming = fromNode(request, response, limits, body);
    const answer = async (): Promise<void> => {
      const answered = await mcpEndpoint.answer(incoming, route);
      if (closing()) response.shouldKeepAlive = false;
      sendToNode(answered, response, { limits, hold: incoming.hold });
    };
    // A body that the host is listening to would flow past in the meantime.
    if (request.readableFlowing && !request.readableEnded) return void answer();
    // The requests of one turn must not share an async context, into which `verify` might put its caller.
    const scope = new AsyncResource('class2mcp.request');
    void nextTurn().then(() => scope.runInAsyncScope(answer));
  }

  function route(request: IncomingMessage, response: ServerResponse, endpoint: string): void {
    const path = pathOf(request.url ?? '/');
    if (path === endpoint || gate.owns(path)) return answerNode(request, response);
    if (path === '/healthz' && (request.method === 'GET' || request.method === 'HEAD')) {
      // Before the Host check: a load balancer asks by address, and the answer gives nothing away.
      const [status, state] = closing() ? [503, 'closing'] : [200, 'ok'];
      return sendToNode(jsonReply(status, { status: state }, { 'cache-control': 'no-store' }), response, unheld);
    }
    const extra = routes.find((each) => each.matches(path));
    if (extra) answerNode(request, response, undefined, extra);
    else sendToNode(notFound(endpoint), response, unheld);
  }

  return {
    async listen({ port = 3000, host = '127.0.0.1', path = MCP_PATH }) {
      const endpoint = pathOf(path.startsWith('/') ? path : `/${path}`);
      const listener = await openListener((request, response) => route(request, response, endpoint), host, port);
      listeners.push(listener);
      warnIfPublic(host, parts.options);
      return { url: listener.origin + endpoint };
    },
    answerNode,
    async fetch(request, isEndpoint) {
      const incoming = fromWeb(request, limits);
      const path = pathOf(incoming.path);
      const isOurs = path.endsWith(MCP_PATH) || isEndpoint(path);
      const answer = isOurs ? await mcpEndpoint.answer(incoming) : notFound(MCP_PATH);
      return toWeb(answer, incoming, { limits, hold: incoming.hold });
    },
    async stopAccepting() {
      for (const listener of listeners) listener.stopAccepting();
      if (listeners.length > 0) await sleep(STRAGGLERS_MS);
    },
    async close() {
      await mcpEndpoint.close();
      await Promise.all(listeners.map((listener) => listener.close()));
    },
  };
}
