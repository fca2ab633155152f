import { messageOf } from '@class2mcp/core/internal';

/** The message did not reach the server. */
export class NeverSent extends Error {}

/** No token could be had, so the request was not sent, or was refused before it ran. */
export class SignInFailed extends Error {
  constructor(why: string) {
    super(`The sign-in failed: ${why.replace(/\.$/, '')}.`);
  }
}

/** The `data` of the error that stands in for an answer whose stream ended without it. */
export const STREAM_ENDED = Symbol('stream ended');

const NO_CONNECTION = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
const METHOD_NOT_FOUND = -32601;
const HEADER_MISMATCH = -32020;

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

/** Whether the server answered with this JSON-RPC error, perhaps in the body of an HTTP error. */
const hasCode = (error: unknown, code: number): boolean =>
  codeOf(error) === code || (statusOf(error) !== undefined && new RegExp(`"code":\\s*${code}`).test(messageOf(error)));

export const isMethodNotFound = (error: unknown): boolean => hasCode(error, METHOD_NOT_FOUND);

/** The server refused a call, before running it, because the headers do not mirror the arguments that it expects. */
export const isHeaderMismatch = (error: unknown): boolean => hasCode(error, HEADER_MISMATCH);

export const isRefused = (error: unknown): boolean =>
  chainOf(error).some(
    (link) => link instanceof NeverSent || link.syscall === 'connect' || NO_CONNECTION.test(String(link.code)),
  );

/** The protocol gives 404 for an unknown session. Many servers give 400 instead, with a message of their own. */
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
