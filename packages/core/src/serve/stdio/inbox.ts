// Holds what has been read from stdin until the budget has room for it, and says when to stop reading.
import { AsyncResource } from 'node:async_hooks';
import type { JSONRPCMessage, JSONRPCRequest, RequestId } from '@modelcontextprotocol/server';
import { LOCAL_CALLER } from '../access/caller.js';
import type { Budget } from '../limits/budget.js';
import type { Hold } from '../limits/hold.js';
import { messageCost, REQUEST_BYTES } from '../limits/message-cost.js';

/**
 * Reading goes on this far past a request that waits. Its room may depend on what comes next: a cancellation, or the
 * answer to a question.
 */
const READ_AHEAD_BYTES = 8 * 2 ** 20;

export interface InboxHandlers {
  /** The messages in a line. */
  parse(text: string): JSONRPCMessage[];
  deliver(message: JSONRPCMessage): void;
  /** A request will get no response, because the client has cancelled it. */
  cancelled(id: RequestId): void;
  /** Whether more input is wanted. */
  setReading(reading: boolean): void;
}

export interface Inbox {
  /** Throws `LimitExceeded` for a line that could never have room. */
  push(this: void, text: string): void;
  holdOf(this: void, id: RequestId): Hold | undefined;
  answered(id: RequestId): void;
  /** Calls `listener` once all that was pushed has been delivered. */
  whenEmpty(listener: () => void): void;
  /** Delivers no more, and gives the requests that were waiting. */
  stop(): JSONRPCRequest[];
}

const isRequest = (message: JSONRPCMessage): message is JSONRPCRequest => 'method' in message && 'id' in message;

export function createInbox(budget: Budget, stepsPerTurn: number, handlers: InboxHandlers): Inbox {
  const lines: { text: string; bytes: number }[] = [];
  const waiting: { request: JSONRPCRequest; bytes: number }[] = [];
  /** A careless client may use one id for several requests at once. */
  const holds = new Map<RequestId, Hold[]>();
  /** For the next request. */
  let next = budget.open(LOCAL_CALLER);
  let [lineBytes, waitingBytes] = [0, 0];
  let isScheduled = false;
  /** How many more steps this turn may take. */
  let steps = 0;
  let stopWatching: (() => void) | undefined;
  let onEmpty: (() => void) | undefined;

  // Bound, so that no call starts in the async context of the one that made room for it.
  const schedule = AsyncResource.bind(() => setImmediate(takeTurn));
  function continueSoon(): void {
    if (!isScheduled) schedule();
    isScheduled = true;
  }

  function takeHold(id: RequestId): Hold | undefined {
    const all = holds.get(id);
    if (all?.length === 1) holds.delete(id);
    return all?.shift();
  }

  function cancel(id: RequestId): void {
    const at = waiting.findIndex(({ request }) => request.id === id);
    if (at !== -1) waitingBytes -= waiting.splice(at, 1)[0]!.bytes;
    const hold = takeHold(id);
    // A turn lets its method be counted as lingering first.
    if (hold) setImmediate(() => hold.release());
    handlers.cancelled(id);
  }

  function parseLine(): boolean {
    const line = lines[0];
    if (!line || (waiting.length > 0 && waitingBytes + line.bytes > READ_AHEAD_BYTES)) return false;
    // A large line waits as text, and has the room for its request before it is parsed.
    if (line.bytes > READ_AHEAD_BYTES && !budget.tryGrow(next, { calls: 0, bytes: line.bytes })) return false;
    lines.shift();
    lineBytes -= line.bytes;
    let bytes = line.bytes > READ_AHEAD_BYTES ? 0 : line.bytes;
    for (const message of handlers.parse(line.text)) {
      if (isRequest(message)) {
        waiting.push({ request: message, bytes });
        waitingBytes += bytes;
        bytes = Math.min(bytes, REQUEST_BYTES);
        continue;
      }
      if ('method' in message && message.method === 'notifications/cancelled')
        cancel(message.params?.['requestId'] as RequestId);
      handlers.deliver(message);
    }
    if (line.bytes > READ_AHEAD_BYTES && waiting.length === 0) renewNext().release();
    admit();
    return true;
  }

  function renewNext(): Hold {
    const hold = next;
    next = budget.open(LOCAL_CALLER);
    return hold;
  }

  function admit(): boolean {
    const first = waiting[0];
    if (!first || !budget.tryGrow(next, { calls: 1, bytes: first.bytes })) return false;
    waiting.shift();
    waitingBytes -= first.bytes;
    const { id } = first.request;
    holds.set(id, [...(holds.get(id) ?? []), renewNext()]);
    // What follows is read by the revision that this settles.
    if (first.request.method === 'initialize') steps = 0;
    handlers.deliver(first.request);
    return true;
  }

  /** Each step lets one request in, or else reads one line. */
  function takeTurn(): void {
    isScheduled = false;
    steps = stepsPerTurn;
    while (steps > 0 && (admit() || parseLine())) steps--;
    handlers.setReading(lineBytes < READ_AHEAD_BYTES);
    const left = lines.length + waiting.length;
    if (left > 0 && steps > 0) stopWatching ??= budget.onFreed(continueSoon);
    else if (left > 0) continueSoon();
    if (left > 0) return;
    stopWatching?.();
    onEmpty?.();
    stopWatching = onEmpty = undefined;
  }

  return {
    push(text) {
      const bytes = REQUEST_BYTES + messageCost(text);
      budget.assertPossible(LOCAL_CALLER, { calls: 1, bytes });
      lines.push({ text, bytes });
      if ((lineBytes += bytes) >= READ_AHEAD_BYTES) handlers.setReading(false);
      continueSoon();
    },
    holdOf: (id) => holds.get(id)?.[0],
    answered: (id) => takeHold(id)?.release(),
    whenEmpty(listener) {
      onEmpty = listener;
      continueSoon();
    },
    stop() {
      lines.length = 0;
      onEmpty = undefined;
      return waiting.splice(0).map(({ request }) => request);
    },
  };
}
