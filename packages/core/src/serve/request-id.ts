import type { RequestId } from '@modelcontextprotocol/server';
import { isRecord } from '../api/json.js';

/** The id of a message that looks like a request, however wrong the rest of it is. */
export function requestIdOf(message: unknown): RequestId | undefined {
  const id = isRecord(message) && 'method' in message ? message['id'] : undefined;
  return typeof id === 'string' || typeof id === 'number' ? id : undefined;
}
