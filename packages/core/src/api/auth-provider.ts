// How a package puts an authorisation server inside this one. It is internal, and carries no promise.
import type { IncomingHttpHeaders } from 'node:http';
import type { AuthInfo } from '@modelcontextprotocol/server';
import type { CallContext } from './context.js';
import type { AuthOptions } from './options/options.js';
import type { Store } from './store.js';

/** The key of `auth` that holds the provider. A symbol, so that it is no option that a config could name. */
export const AUTH_PROVIDER: unique symbol = Symbol.for('class2mcp.authProvider');

/** A request to the application behind `routes` that no tool stands for. */
export interface PlainRequest {
  method: string;
  /** With any query. It comes after the path of `routes.url`. */
  path: string;
  headers: Record<string, string>;
  body?: string;
  /** Of the person on whose behalf it is sent. */
  address: string | undefined;
  /** The public host, which an application in this process is told. */
  host: string;
  signal: AbortSignal;
}

export interface ApplicationResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export type SendToApplication = (request: PlainRequest) => Promise<ApplicationResponse>;

/** A request for one of the provider's own paths, which has passed the Host and Origin checks. */
export interface ProviderRequest {
  method: string;
  path: string;
  query: URLSearchParams;
  header(name: string): string | null | undefined;
  /** After `trustProxy`. */
  address: string | undefined;
  /** Text, or what the host's body parser made of it. */
  body(): Promise<string | { parsed: unknown } | undefined>;
}

export interface ProviderReply {
  status: number;
  headers: Record<string, string>;
  body?: string;
}

export interface ProviderSurroundings {
  /** The `store` option. */
  store: Store | undefined;
  /** The server's name. */
  name: string | undefined;
  scopesInUse(this: void): Iterable<string>;
}

/** Issues the tokens of this server, and keeps each caller's credential for the application. */
export interface AuthProvider {
  /** Called as the server is made. Throws `ProjectError` if the provider cannot work there. */
  useServer(surroundings: ProviderSurroundings): void;
  /** Called as the tools are made, with nothing if there is no `routes`. Throws `ProjectError` likewise. */
  useApplication(send: SendToApplication | undefined): void;
  /** What a person signs in with. */
  fields: { name: string; isSecret: boolean }[];
  /** An access token for the dev page, which has no redirect to come back to. Nothing if the application refuses. */
  signInDirectly(values: Record<string, string>): Promise<string | undefined>;
  owns(path: string): boolean;
  answer(request: ProviderRequest): Promise<ProviderReply>;
  /** Nothing for a token that is not good. Rejects when it cannot tell. */
  verify(token: string, address: string | undefined): Promise<AuthInfo | undefined>;
  /** Whether a call that was made with `auth` has found its sign-in to be over. */
  hasEnded(auth: AuthInfo): boolean;
  /** Runs `send`, perhaps more than once, with the caller's credential in `headers` and without the caller's token. */
  sendAsCaller<Response extends ApplicationResponse>(
    request: { verb: string; headers: Record<string, string>; context: CallContext },
    send: (headers: Record<string, string>) => Promise<Response>,
  ): Promise<Response>;
}

export function providerOf(auth: AuthOptions | undefined): AuthProvider | undefined {
  return (auth as { [AUTH_PROVIDER]?: AuthProvider } | undefined)?.[AUTH_PROVIDER];
}
