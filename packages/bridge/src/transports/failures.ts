import { messageOf } from '@class2mcp/core/internal';

/** The message did not reach the server. */
export class NeverSent extends Error {}

/** The `data` of the error that stands in for an answer whose stream ended without it. */
export const STREAM_ENDED = Symbol('stream ended');

const NO_CONNECTION = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
const METHOD_NOT_FOUND = -32601;

// The SDK's errors are read by their fields, since a project may hold two copies of its classes.
interface Fields {
  code?: unknown;
  syscall?: string;
  cause?: unknown;
  data?: { status?: number; text?: string };
}

function chainOf(error: unknown): Fields[] {
  const chain: Fields[] = [];
  for (let link = error; link instanceof Error && !chain.includes(link); link = link.cause) chain.push(link);
  return chain;
}

export const codeOf = (error: unknown): unknown => (error as Fields | undefined)?.code;

/** The status of an HTTP answer that was no success. */
export function statusOf(error: unknown): number | undefined {
  if (typeof codeOf(error) === 'string') return (error as Fields).data?.status;
  const [, status] = (codeOf(error) === undefined && /^Error POSTing.*?\(HTTP (\d+)\)/.exec(messageOf(error))) || [];
  return status ? Number(status) : undefined;
}

/** The server itself answered, with a JSON-RPC error. */
export const isAnswer = (error: unknown): boolean =>
  error instanceof Error &&
  !(error instanceof DOMException) &&
  typeof codeOf(error) === 'number' &&
  (error as { data?: unknown }).data !== STREAM_ENDED;

export const isMethodNotFound = (error: unknown): boolean =>
  codeOf(error) === METHOD_NOT_FOUND || (statusOf(error) !== undefined && /"code":\s*-32601/.test(messageOf(error)));

export const isRefused = (error: unknown): boolean =>
  chainOf(error).some(
    (link) => link instanceof NeverSent || link.syscall === 'connect' || NO_CONNECTION.test(String(link.code)),
  );

/** The protocol says 404. Many servers say 400, with words of their own. */
export function isSessionLost(error: unknown): boolean {
  const status = statusOf(error);
  if (isMethodNotFound(error)) return false;
  return status === 404 || (status === 400 && /session|not initialized|no transport/i.test(messageOf(error)));
}

/** Its message and those of its causes: `fetch failed` alone says nothing. */
export function describeFailure(error: unknown): string {
  let text = messageOf(error);
  for (const link of chainOf(error).slice(1)) {
    const more = messageOf(link) || String(link.code);
    if (!text.includes(more)) text += `: ${more}`;
  }
  const status = statusOf(error);
  return status && !text.includes(`HTTP ${status}`) ? `HTTP ${status}: ${text}` : text;
}
