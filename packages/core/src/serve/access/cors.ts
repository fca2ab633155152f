import type { Reply } from './reply.js';

/** For every answer to an allowed origin. Cookies are never invited: a caller proves itself with a token. */
export function corsHeaders(origin: string): Record<string, string> {
  return {
    'access-control-allow-origin': origin,
    'access-control-expose-headers': 'WWW-Authenticate, Mcp-Session-Id, Mcp-Protocol-Version, Retry-After',
    vary: 'Origin',
  };
}

/** Allows the headers that were asked for, since a tool's schema can add `Mcp-Param-*` headers of its own. */
export function preflightReply(origin: string, requestedHeaders: string | null | undefined): Reply {
  return {
    status: 204,
    headers: {
      'access-control-allow-origin': origin,
      'access-control-allow-methods': 'GET, POST, DELETE',
      ...(requestedHeaders && { 'access-control-allow-headers': requestedHeaders }),
      'access-control-max-age': '600',
      vary: 'Origin, Access-Control-Request-Headers',
    },
  };
}
