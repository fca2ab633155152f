import type { CallContext } from '../../api/context.js';
import type { RoutesOptions } from '../../api/options/options.js';
import { isHostName, type MountedRoute } from './mounted-route.js';

/** They describe the MCP request's own body or connection, so they would be false of ours. */
export const FRAMING_HEADER =
  /^(?:connection|content-(?:length|type|encoding)|transfer-encoding|keep-alive|upgrade|te|trailer|expect)$/i;

/** Middleware such as method-override runs the route of another verb for these. */
export const VERB_HEADER = /^x-(?:http-)?method(?:-override)?$/i;

/** The headers of one request, but for those of its body. No argument has a part in them. */
export async function headersFor(
  route: MountedRoute,
  options: RoutesOptions,
  context: CallContext,
): Promise<Record<string, string>> {
  const headers: Record<string, string> = { accept: 'application/json, */*;q=0.8', 'user-agent': 'class2mcp' };
  const forwarded = options.app ? ['host', 'authorization', 'user-agent'] : [];
  for (const name of [...forwarded, ...(options.forwardHeaders ?? [])]) {
    const value = context.headers?.get(name);
    if (typeof value === 'string') headers[name.toLowerCase()] = value;
  }
  if (options.url && context.address) headers['x-forwarded-for'] = context.address;
  // After the caller's, who must not choose another host's or another version's route.
  Object.assign(headers, route.headers, isHostName(route.host) && { host: route.host });
  for (const [name, value] of Object.entries((await options.headers?.(context)) ?? {})) {
    if (value !== undefined && !FRAMING_HEADER.test(name)) headers[name.toLowerCase()] = value;
  }
  return headers;
}
