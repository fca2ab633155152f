import { type ProviderRequest, providerOf } from '../../api/auth-provider.js';
import type { ServeOptions } from '../../api/options/options.js';
import type { Awaitable } from '../../api/json.js';
import { logFailure } from '../telemetry/failure-log.js';
import { addressOf, type Caller, callerOf } from './caller.js';
import { corsHeaders, preflightReply } from './cors.js';
import { createHostCheck, createOriginCheck } from './hosts.js';
import { type Reply, rpcRefusal } from './reply.js';
import { createResourceServer } from './resource-server.js';

/** What the gate reads of a Node or a web request. */
export interface GateRequest {
  method: string;
  /** The whole path, with any mount point and without the query. */
  path: string;
  /** By lower-case name. Where there is no `host` header, give the URL's host or HTTP/2's authority. */
  header(name: string): string | null | undefined;
  /** The socket's remote address, if it is known. */
  peer?: string;
  /** Read only for the paths of an auth provider, as is `web`, for its query. */
  body: ProviderRequest['body'];
  web(): Request;
}

/** Either the whole answer, or who is calling and the headers to add to whatever they are answered. */
export type Admission = { reply: Reply } | { reply?: undefined; caller: Caller; headers?: Record<string, string> };

/** Decides, before any body is read, whether an HTTP request gets in. It writes the log line of each refusal. */
export interface Gate {
  /** Whether this path is the protected-resource metadata's or an auth provider's, which `admit` answers. */
  owns(this: void, path: string): boolean;
  /** Host, Origin, CORS, the metadata, then the token. At once, unless there is a token to check. */
  admit(request: GateRequest): Awaitable<Admission>;
  /** Only the Host and Origin checks, for a page that needs no token. */
  screen(request: GateRequest): Reply | undefined;
  /** The 403 for a caller who lacks `scopes`. Nothing if there is no `auth`, and so no way to get them. */
  challenge(caller: Caller, scopes: readonly string[]): Reply | undefined;
  /** The 401 to send in place of a call's answer, if the call found that its caller must sign in again. */
  lateChallenge(caller: Caller): Reply | undefined;
}

function withHeaders(reply: Reply, headers: Record<string, string> | undefined): Admission {
  return { reply: headers ? { ...reply, headers: { ...reply.headers, ...headers } } : reply };
}

/** Throws `ProjectError` on a bad option. `scopesInUse` lists the scopes of what is served, for the metadata. */
export function createGate(options: ServeOptions, scopesInUse: () => Iterable<string>): Gate {
  const oauth = options.auth && createResourceServer(options.auth, scopesInUse);
  const provider = providerOf(options.auth);
  provider?.useServer({ store: options.store, name: options.name, scopesInUse });
  // A provider's pages are at the server's public URL, and post their forms from there.
  const own = provider && new URL(options.auth!.resource);
  const allowsHost = createHostCheck([...(options.allowedHosts ?? []), ...(own ? [own.hostname] : [])]);
  const allowsOrigin = createOriginCheck(options.allowedOrigins);
  const trustProxy = options.trustProxy ?? 0;

  const addressFor = (request: GateRequest): string | undefined =>
    addressOf(request.peer, trustProxy > 0 ? request.header('x-forwarded-for') : undefined, trustProxy);

  function forbid(request: GateRequest, header: 'Host' | 'Origin', value: string): Reply {
    const message = `The ${header} ${JSON.stringify(value.slice(0, 200))} is not in allowed${header}s.`;
    logFailure({ event: `${header.toLowerCase()}-refused`, caller: callerOf(undefined, addressFor(request)), message });
    return rpcRefusal(403, message);
  }

  function screen(request: GateRequest): Reply | undefined {
    const host = request.header('host') ?? '';
    if (!allowsHost(host)) return forbid(request, 'Host', host);
    const origin = request.header('origin');
    if (!origin || allowsOrigin(origin, host)) return undefined;
    return origin === own?.origin && provider?.owns(request.path) ? undefined : forbid(request, 'Origin', origin);
  }

  function forProvider(request: GateRequest, address: string | undefined): ProviderRequest {
    const { method, path } = request;
    const query = new URL(request.web().url).searchParams;
    return { method, path, query, address, header: (name) => request.header(name), body: () => request.body() };
  }

  function admit(request: GateRequest): Awaitable<Admission> {
    const refusal = screen(request);
    if (refusal) return { reply: refusal };
    const origin = request.header('origin');
    if (origin && request.method === 'OPTIONS') {
      return { reply: preflightReply(origin, request.header('access-control-request-headers')) };
    }
    const headers = origin ? corsHeaders(origin) : undefined;
    const address = addressFor(request);
    if (!oauth) return { caller: callerOf(undefined, address), headers };
    if (oauth.owns(request.path)) return withHeaders(oauth.metadata(request.method), headers);
    if (provider?.owns(request.path)) {
      return provider.answer(forProvider(request, address)).then((reply) => withHeaders(reply, headers));
    }
    return oauth
      .authenticate(request.header('authorization'), address)
      .then((outcome) => ('status' in outcome ? withHeaders(outcome, headers) : { caller: outcome, headers }));
  }

  return {
    owns: (path) => Boolean(oauth?.owns(path) || provider?.owns(path)),
    admit,
    screen,
    challenge: (caller, scopes) => oauth?.challenge(caller, scopes),
    lateChallenge: (caller) =>
      caller.auth && provider?.hasEnded(caller.auth) ? oauth!.signInAgain(caller) : undefined,
  };
}
