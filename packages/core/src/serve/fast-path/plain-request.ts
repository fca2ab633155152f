// Tells the usual request from all others, for a fraction of what the SDK's schemas cost.
import { type JSONRPCRequest, RELATED_TASK_META_KEY } from '@modelcontextprotocol/server';
import { isRecord } from '../../api/json.js';

/** Whether a request's outside is beyond doubt. The SDK checks its `params`, and a fault there ends the fast path. */
export function isPlainRequest(message: unknown): message is JSONRPCRequest {
  if (!isRecord(message)) return false;
  const { jsonrpc, id, method, params } = message;
  if (jsonrpc !== '2.0' || typeof method !== 'string' || !(typeof id === 'string' || Number.isSafeInteger(id)))
    return false;
  return params === undefined
    ? Object.keys(message).length === 3
    : isRecord(params) && Object.keys(message).length === 4;
}

/** Whether the SDK's schema of a message would take it. `false` means only that the schema must be asked. */
export function isSurelyValid(message: unknown): message is JSONRPCRequest {
  if (!isPlainRequest(message)) return false;
  const meta: unknown = message.params?._meta;
  return meta === undefined || (isRecord(meta) && !('progressToken' in meta) && !(RELATED_TASK_META_KEY in meta));
}
