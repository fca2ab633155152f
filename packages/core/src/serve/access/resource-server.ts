import { type AuthInfo, getOAuthProtectedResourceMetadataUrl } from '@modelcontextprotocol/server';
import { providerOf } from '../../api/auth-provider.js';
import type { AuthOptions } from '../../api/options/options.js';
import { ProjectError } from '../../api/errors/problem.js';
import { logFailure } from '../telemetry/failure-log.js';
import { type Caller, callerOf } from './caller.js';
import { jsonReply, type Reply } from './reply.js';
import { TokenRefused } from './token-errors.js';
import { createCustomVerifier } from './verify-custom.js';

/** The HTTP side of OAuth: RFC 6750's challenges and RFC 9728's metadata. */
export interface ResourceServer {
  owns(path: string): boolean;
  metadata(method: string): Reply;
  authenticate(authorization: string | null | undefined, address: string | undefined): Promise<Caller | Reply>;
  challenge(caller: Caller, scopes: readonly string[]): Reply;
  signInAgain(caller: Caller): Reply;
}

type Verifier = (token: string, address?: string) => Promise<AuthInfo>;

const WELL_KNOWN = '/.well-known/oauth-protected-resource';
/** A proxy such as nginx refuses a response whose headers pass 4 KiB. */
const MAX_SCOPE_LENGTH = 2000;

/** `offline_access` asks the issuer for a refresh token, which is no need of this server's. */
const askable = (scopes: Iterable<string>): string[] =>
  [...new Set(scopes)].filter((scope) => scope !== 'offline_access');

function urlOption(auth: AuthOptions, key: 'issuer' | 'resource' | 'jwksUrl'): URL {
  const url = URL.parse(auth[key] ?? '');
  if (url && /^https?:$/.test(url.protocol) && !url.hash && !url.username && !url.password) return url;
  throw new ProjectError({
    code: 'invalid-auth',
    subject: `auth.${key}`,
    message: 'It must be an http or https URL, with no fragment and no credentials.',
    fix: `Write it in full, like "https://${key === 'resource' ? 'mcp.example.com/mcp' : 'login.example.com'}".`,
  });
}

function createVerifier(auth: AuthOptions): Verifier {
  const provider = providerOf(auth);
  if (provider) {
    return async (token, address) =>
      (await provider.verify(token, address)) ?? Promise.reject(new TokenRefused('The token is not valid.'));
  }
  if (auth.verify) return createCustomVerifier(auth.verify, auth.resource);
  let loading: Promise<Verifier> | undefined;
  return async (token) => {
    loading ??= import('./verify-jwt.js').then(({ createJwtVerifier }) => createJwtVerifier(auth));
    return (await loading)(token);
  };
}

function quoted(value: string): string {
  return `"${value.replaceAll(/[^ -~]/g, '?').replaceAll(/["\\]/g, '\\$&')}"`;
}

export function createResourceServer(auth: AuthOptions, scopesInUse: () => Iterable<string>): ResourceServer {
  urlOption(auth, 'issuer');
  if (auth.jwksUrl !== undefined) urlOption(auth, 'jwksUrl');
  const resource = urlOption(auth, 'resource');
  const metadataUrl = getOAuthProtectedResourceMetadataUrl(resource);
  const metadataPath = new URL(metadataUrl).pathname;
  const verify = createVerifier(auth);
  const offered = (): string[] => askable(scopesInUse()).toSorted();

  /** Names the scopes, so that a client asks for them at its first sign-in. Without them it reads the metadata. */
  function unauthorized(description: string, error?: string): Reply {
    const scope = offered().join(' ');
    const fits = scope !== '' && scope.length <= MAX_SCOPE_LENGTH;
    return bearerReply(401, description, { ...(error && { error }), ...(fits && { scope }) });
  }

  function bearerReply(status: number, description: string, fields: { error?: string; scope?: string }): Reply {
    const all = { ...fields, ...(fields.error && { error_description: description }), resource_metadata: metadataUrl };
    const parameters = Object.entries(all).map(([name, value]) => `${name}=${quoted(value)}`);
    const body = { error: fields.error ?? 'invalid_request', error_description: description };
    return jsonReply(status, body, { 'www-authenticate': `Bearer ${parameters.join(', ')}` });
  }

  function refuse(error: unknown, token: string, address: string | undefined): Reply {
    const caller = callerOf(undefined, address);
    if (error instanceof TokenRefused) {
      logFailure({ event: 'token-refused', caller, message: error.message }, token);
      return unauthorized(error.message, 'invalid_token');
    }
    // A 401 would make the client throw away a good token and send its user to sign in again.
    const reference = logFailure({ event: 'issuer-unavailable', caller, error }, token);
    const description = `The token cannot be checked just now. Reference: ${reference}`;
    return jsonReply(503, { error: 'temporarily_unavailable', error_description: description }, { 'retry-after': '5' });
  }

  return {
    owns: (path) => path.startsWith(WELL_KNOWN) && [metadataPath, WELL_KNOWN].includes(path.replace(/\/$/, '')),
    metadata(method): Reply {
      if (method !== 'GET' && method !== 'HEAD') return { status: 405, headers: { allow: 'GET, HEAD' } };
      const scopes = offered();
      return jsonReply(200, {
        resource: auth.resource,
        authorization_servers: [auth.issuer],
        bearer_methods_supported: ['header'],
        ...(scopes.length > 0 && { scopes_supported: scopes }),
      });
    },
    async authenticate(authorization, address): Promise<Caller | Reply> {
      const token = /^Bearer +(\S+) *$/i.exec(authorization ?? '')?.[1];
      if (!token) {
        const message = 'The request has no bearer token.';
        logFailure({ event: 'token-missing', caller: callerOf(undefined, address), message });
        return unauthorized(message);
      }
      try {
        return callerOf(await verify(token, address), address);
      } catch (error) {
        return refuse(error, token, address);
      }
    },
    challenge(caller, scopes): Reply {
      const message = `The token needs these scopes: ${scopes.join(' ')}.`;
      logFailure({ event: 'scopes-missing', caller, message });
      // With the scopes already held, so that a client that asks for exactly these does not lose them.
      const scope = askable([...(caller.auth?.scopes ?? []), ...scopes]).join(' ');
      return bearerReply(403, message, { error: 'insufficient_scope', scope });
    },
    signInAgain(caller): Reply {
      const message = 'The application has ended this sign-in.';
      logFailure({ event: 'token-refused', caller, message });
      return unauthorized(message, 'invalid_token');
    },
  };
}
