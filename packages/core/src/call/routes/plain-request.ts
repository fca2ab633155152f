import type { ApplicationResponse, PlainRequest } from '../../api/auth-provider.js';
import type { CallContext } from '../../api/context.js';
import type { RoutesOptions } from '../../api/options/options.js';
import { sendRequest } from './send.js';
import type { RunningApplication } from './target.js';

const MAX_BYTES = 2 ** 20;

/** Sends a request that no tool stands for, such as a sign-in, the way that a tool's goes. */
export function sendPlainRequest(
  application: RunningApplication & { name: string },
  { url }: RoutesOptions,
  { method, path, headers, body, address, host, signal }: PlainRequest,
): Promise<ApplicationResponse> {
  const all = {
    ...(url ? address && { 'x-forwarded-for': address } : { host }),
    ...headers,
    ...(body !== undefined && { 'content-length': Buffer.byteLength(body) }),
  };
  // With headers, a person whose address is unknown does not pass for the owner of the process.
  const connection = application.optionsFor({ address, headers: new Headers() } as CallContext);
  const base = url ? new URL(url).pathname.replace(/\/$/, '') : '';
  const options = { ...connection, method, path: base + path, headers: all };
  return sendRequest({ options, body, signal, name: application.name, maxBytes: MAX_BYTES });
}
