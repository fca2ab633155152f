// Answers MCP requests on the application's own port, ahead of its middleware.
import { type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { isIPv6 } from 'node:net';
import { Server as TlsServer } from 'node:tls';
import { ProjectError } from '../api/errors/problem.js';
import type { McpAppOptions } from '../api/options/options.js';
import { warnIfPublic } from '../serve/access/hosts.js';
import type { McpApp } from '../serve/contract.js';

type Handler = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

/** Until the MCP application is there to be asked, a request for one of these paths waits for it. */
const MAY_BE_OURS = /^\/(?:mcp(?:[/?]|$)|\.well-known\/oauth-)/;
const LOOPBACK = /^(?:(?:::ffff:)?127\.|::1$)/;

export interface Mount {
  /** Call as soon as a server asks to listen, so that no request is missed. */
  watch(server: Server): void;
  /** From now on `app` answers on each server for which `isChosen` holds. Without it, none is answered. */
  open(app?: McpApp, isChosen?: (server: Server) => boolean): void;
}

export function createMount(): Mount {
  const waiting: (() => void)[] = [];
  let handlerFor: ((server: Server) => Handler | undefined) | undefined;
  const take = (server: Server, ...[request, response, next]: Parameters<Handler>): void => {
    const handler = handlerFor?.(server);
    if (handler) handler(request, response, next);
    else if (handlerFor || !MAY_BE_OURS.test(request.url ?? '')) next();
    else waiting.push(() => take(server, request, response, next));
  };
  return {
    watch(server) {
      const emitter: NodeJS.EventEmitter = server;
      const emit = emitter.emit.bind(emitter);
      emitter.emit = (event: string, ...args: [IncomingMessage, ServerResponse]) => {
        if (event !== 'request') return emit(event, ...args);
        take(server, ...args, () => emit(event, ...args));
        return true;
      };
    },
    open(app, isChosen) {
      handlerFor = (server) => (isChosen?.(server) ? app?.nodeHandler : undefined);
      for (const resume of waiting.splice(0)) resume();
    },
  };
}

/** Refuses or warns if others can reach the servers. Gives the endpoint's address on the first. */
export function checkExposure(servers: Server[], options: McpAppOptions): string {
  const addresses = servers.map((server) => server.address()).filter((address) => address !== null);
  const open = addresses.filter((each) => typeof each !== 'string').find(({ address }) => !LOOPBACK.test(address));
  if (open && !options.auth && options.routes?.headers) {
    throw new ProjectError({
      code: 'public-credential',
      message: `The application listens on ${open.address} and there is no "auth", so anyone who can reach its port would act with the credential in \`routes.headers\`.`,
      fix: 'Set "auth", remove `routes.headers`, or have the application listen on 127.0.0.1.',
    });
  }
  if (open) warnIfPublic(open.address, options);
  const first = addresses[0]!;
  if (typeof first === 'string') return `/mcp on the socket ${first}`;
  // No client can connect to "every address".
  const host = ['0.0.0.0', '::'].includes(first.address) ? '127.0.0.1' : first.address;
  return `${servers[0] instanceof TlsServer ? 'https' : 'http'}://${isIPv6(host) ? `[${host}]` : host}:${first.port}/mcp`;
}
