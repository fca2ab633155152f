// The answers to a request that gets no further than the endpoint. Each writes its line of the log.
import { INTERNAL_ERROR, INVALID_REQUEST, type RequestId } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.js';
import { jsonReply, type Reply } from '../access/reply.js';
import { Busy, LimitExceeded, type LimitName } from '../limits/limits.js';
import { logFailure } from '../telemetry/failure-log.js';

const STATUS_OF_LIMIT: Partial<Record<LimitName, number>> = { maxMessageBytes: 413, maxHeldBytes: 413, timeoutMs: 408 };

const rpcError = (status: number, code: number, message: string, headers?: Reply['headers'], id?: RequestId): Reply =>
  jsonReply(status, { jsonrpc: '2.0', id, error: { code, message } }, headers);

export function invalidMessage(caller: Caller, status: number, code: number, message: string): Reply {
  logFailure({ event: 'invalid-message', caller, message });
  return rpcError(status, code, message);
}

/** For whatever was thrown. `id` is the request's, if it has been read. */
export function failureReply(error: unknown, caller: Caller | undefined, id?: RequestId): Reply {
  if (!(error instanceof LimitExceeded)) {
    const reference = logFailure({ event: 'request-failed', caller, error });
    return rpcError(500, INTERNAL_ERROR, `Internal server error. Its reference in the server's log is ${reference}.`);
  }
  const { limit, message } = error;
  logFailure({ event: 'limit-exceeded', caller, message });
  if (error instanceof Busy) return rpcError(503, INTERNAL_ERROR, message, { 'retry-after': '1' }, id);
  const headers = limit === 'timeoutMs' ? { connection: 'close' } : undefined;
  return rpcError(STATUS_OF_LIMIT[limit] ?? 400, INVALID_REQUEST, message, headers, id);
}
