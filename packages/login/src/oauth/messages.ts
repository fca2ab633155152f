// Reads the requests of the OAuth endpoints, and makes their JSON answers.
import { isRecord, type ProviderReply, type ProviderRequest } from '@class2mcp/core/internal';

const MAX_BODY_LENGTH = 32 * 1024;

export function json(status: number, body: unknown, headers?: Record<string, string>): ProviderReply {
  const all = { 'content-type': 'application/json', 'cache-control': 'no-store', ...headers };
  return { status, headers: all, body: JSON.stringify(body) };
}

export const refusal = (
  status: number,
  error: string,
  description: string,
  headers?: Record<string, string>,
): ProviderReply => json(status, { error, error_description: description }, headers);

/** Undoes what a host's parser made of a form, where `user[name]` may have become an object. */
function pairsOf(name: string, value: unknown): [string, string][] {
  if (Array.isArray(value)) return value.flatMap((each) => pairsOf(name, each));
  if (!isRecord(value)) return [[name, String(value)]];
  return Object.entries(value).flatMap(([key, each]) => pairsOf(name ? `${name}[${key}]` : key, each));
}

/** Empty if the body is no form, or is too long. */
export async function formOf(request: ProviderRequest): Promise<URLSearchParams> {
  const body = (await request.body()) ?? '';
  const isForm = /^application\/x-www-form-urlencoded\b/i.test(request.header('content-type') ?? '');
  const text = typeof body === 'string' ? body : String(new URLSearchParams(pairsOf('', body.parsed)));
  return new URLSearchParams(isForm && text.length <= MAX_BODY_LENGTH ? text : '');
}

/** Nothing if the body is no JSON, or is too long. */
export async function jsonOf(request: ProviderRequest): Promise<unknown> {
  const body = (await request.body()) ?? '';
  try {
    const text = typeof body === 'string' ? body : JSON.stringify(body.parsed);
    return text.length <= MAX_BODY_LENGTH ? JSON.parse(text.replace(/^\uFEFF/, '')) : undefined;
  } catch {
    return undefined;
  }
}

/** Takes out a `resource` that is this server, however it is spelt. Any other stays, to be refused. */
export function dropOwnResource(parameters: URLSearchParams, issuer: string): void {
  for (const resource of new Set(parameters.getAll('resource').slice(0, 10))) {
    if (URL.parse(resource)?.href.replace(/\/$/, '') === issuer) parameters.delete('resource', resource);
  }
}
