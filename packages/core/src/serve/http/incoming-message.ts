// Reads and parses a request's message, taking room from the budget before each step that needs it.
import { checkMessageDepth, checkParsedDepth } from '../limits/depth.js';
import { messageTooLarge } from '../limits/limits.js';
import { BYTES_PER_CHARACTER, messageCost, REQUEST_BYTES } from '../limits/message-cost.js';
import { parseMessage } from '../parse-message.js';
import { requestIdOf } from '../request-id.js';
import type { ServerParts } from '../sdk-server.js';
import type { HttpRequest } from './request.js';

/** How many calls a message is. Notifications and responses are none, so that a caller at its limit can still cancel. */
export function callsIn(message: unknown): number {
  if (Array.isArray(message)) return message.filter((member) => requestIdOf(member) !== undefined).length;
  return requestIdOf(message) === undefined ? 0 : 1;
}

/** Gives `undefined` for a body that is not JSON, or was never finished. Throws `LimitExceeded`. */
export async function readMessage(request: HttpRequest, { budget, limits }: ServerParts): Promise<unknown> {
  const hold = request.hold!;
  const declared = Number(request.header('content-length')) || 0;
  if (declared > limits.maxMessageBytes) throw messageTooLarge(limits);
  const roomToRead = budget.grow(
    hold,
    { calls: 0, bytes: REQUEST_BYTES + declared * BYTES_PER_CHARACTER },
    request.onGone,
  );
  if (roomToRead) await roomToRead;

  const body = (await request.body(limits)) ?? '';
  const isText = typeof body === 'string';
  if (isText) checkMessageDepth(body, limits);
  else checkParsedDepth(body.parsed, limits);
  const bytes = REQUEST_BYTES + messageCost(isText ? body : (JSON.stringify(body.parsed) ?? '')) - hold.bytes;
  const roomToParse = bytes > 0 ? budget.grow(hold, { calls: 0, bytes }, request.onGone) : undefined;
  if (roomToParse) await roomToParse;

  try {
    return isText ? parseMessage(body) : body.parsed;
  } catch {
    return undefined;
  }
}
