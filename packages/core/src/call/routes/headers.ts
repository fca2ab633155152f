import type { CallContext } from '../../api/context.js';
import { ToolError } from '../../api/errors/tool-error.js';
import type { RoutesOptions } from '../../api/options/options.js';
import { textOf } from './value-text.js';
import { isHostName, type MountedRoute } from './mounted-route.js';

/** They describe the MCP request's own body or connection, so they would be false of ours. */
export const FRAMING_HEADER =
  /^(?:connection|content-(?:length|type|encoding)|transfer-encoding|keep-alive|upgrade|te|trailer|expect)$/i;

/** Middleware such as method-override runs the route of another verb for these. */
export const VERB_HEADER = /^x-(?:http-)?method(?:-override)?$/i;

/** `name` is in lower case. What `routes.headers` sets is known before a call only where its code spells the name out. */
export function isSetByOptions(name: string, { forwardHeaders = [], headers }: RoutesOptions = {}): boolean {
  const keys = String(headers ?? '').match(/[\w-]+(?=["']?\s*:)/g) ?? [];
  return [...forwardHeaders, ...keys].some((key) => key.toLowerCase() === name);
}

/** The headers of one request, but for those of its body and its arguments. One that `routes.headers` names may have no value. */
export async function headersFor(
  route: MountedRoute,
  options: RoutesOptions,
  context: CallContext,
): Promise<Record<string, string | undefined>> {
  const headers: Record<string, string | undefined> = {
    accept: 'application/json, */*;q=0.8',
    'user-agent': 'class2mcp',
  };
  const forwarded = options.app ? ['host', 'authorization', 'user-agent'] : [];
  for (const name of [...forwarded, ...(options.forwardHeaders ?? [])]) {
    const value = context.headers?.get(name);
    if (typeof value === 'string') headers[name.toLowerCase()] = value;
  }
  if (options.url && context.address) headers['x-forwarded-for'] = context.address;
  // After the caller's, who must not choose another host's or another version's route.
  Object.assign(headers, route.headers, isHostName(route.host) && { host: route.host });
  for (const [name, value] of Object.entries((await options.headers?.(context)) ?? {})) {
    if (!FRAMING_HEADER.test(name)) headers[name.toLowerCase()] = value ?? headers[name.toLowerCase()];
  }
  return headers;
}

/** Printable ASCII. A server would trim a space at either end, and read any other byte in an encoding of its choice. */
const HEADER_VALUE = /^(?! )[ -~]*(?<! )$/;

/** Adds the headers that are arguments, and takes out those with no value. */
export function withHeaderArguments(
  headers: Record<string, string | undefined>,
  given: [name: string, value: unknown][],
): Record<string, string> {
  for (const [name, value] of given) {
    if (value === null) continue;
    if (Object.hasOwn(headers, name)) {
      throw new ToolError(`${name}: the server sets this header, so leave it out.`);
    }
    const text = Array.isArray(value) ? value.map(textOf).join(',') : textOf(value);
    if (!HEADER_VALUE.test(text)) {
      throw new ToolError(`${name}: is a header, so it takes only printable ASCII, with no space at either end.`);
    }
    headers[name] = text;
  }
  for (const name in headers) if (headers[name] === undefined) delete headers[name];
  return headers as Record<string, string>;
}
