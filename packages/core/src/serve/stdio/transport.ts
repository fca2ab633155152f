import type { JSONRPCMessage, RequestId, Transport } from '@modelcontextprotocol/server';
import { INTERNAL_ERROR, INVALID_REQUEST, isSpecType } from '@modelcontextprotocol/server';
import { LOCAL_CALLER } from '../access/caller.js';
import type { Budget } from '../limits/budget.js';
import type { Hold } from '../limits/hold.js';
import { BATCH_TOO_LONG, callsPerTurn, MAX_BATCH, type ResolvedLimits } from '../limits/limits.js';
import { createLineReader } from '../limits/stdio-lines.js';
import { logFailure } from '../telemetry/failure-log.js';
import { dropNullArguments } from '../null-arguments.js';
import { parseMessage } from '../parse-message.js';
import { requestIdOf } from '../request-id.js';
import { isSurelyValid } from '../fast-path/plain-request.js';
import { wireText } from '../fast-path/wire-text.js';
import { BATCH_VERSION, createBatches } from './batches.js';
import { createInbox } from './inbox.js';
import { createOutbox } from './outbox.js';

/** How long a client has to read its last answers when the server is closed, and when it closed stdin itself. */
const [FLUSH_MS, FLUSH_AFTER_END_MS] = [5000, 60_000];

export interface StdioTransport extends Transport {
  /** What a request in progress has taken from the budget. */
  holdOf(id: RequestId): Hold | undefined;
  /** Takes no more messages, but still sends. */
  stopReading(): void;
}

/**
 * In place of the SDK's, which drops the calls in flight when stdin closes, and stops for good at a long line.
 * `onEnd` is called when the client has nothing more to say, or has gone.
 */
export function createStdioTransport(limits: ResolvedLimits, onEnd: () => void, budget: Budget): StdioTransport {
  const { stdin, stdout } = process;
  const outbox = createOutbox(budget);
  const batches = createBatches(outbox.write);
  let version: string | undefined;
  let isReading = false;
  let isStopped = false;
  let flushMs = FLUSH_MS;

  function respond(id: RequestId, response: JSONRPCMessage): void {
    const json = wireText(response);
    if (!batches.settle(id, json)) outbox.writeWithOthers(json);
  }

  function refuse(message: string, requests: unknown[] = [], code = INVALID_REQUEST): [] {
    logFailure({ event: 'invalid-message', caller: LOCAL_CALLER, message });
    for (const id of requests.map(requestIdOf)) {
      if (id !== undefined) respond(id, { jsonrpc: '2.0', id, error: { code, message } });
    }
    return [];
  }

  function checked(message: unknown): JSONRPCMessage[] {
    if (!isSurelyValid(message) && !isSpecType.JSONRPCMessage(message))
      return refuse('That is not a JSON-RPC message.', [message]);
    dropNullArguments(message);
    return [message];
  }

  function parse(text: string): JSONRPCMessage[] {
    let parsed: unknown;
    try {
      parsed = parseMessage(text);
    } catch {
      return refuse('A line of input is not JSON.');
    }
    if (!Array.isArray(parsed)) return checked(parsed);
    if (version !== BATCH_VERSION) return refuse(`Only revision ${BATCH_VERSION} of the protocol has batches.`, parsed);
    if (parsed.length > MAX_BATCH) return refuse(BATCH_TOO_LONG, parsed);
    batches.open(parsed.map(requestIdOf).filter((id) => id !== undefined));
    return parsed.flatMap(checked);
  }

  function setReading(reading: boolean): void {
    if (isStopped || reading === isReading) return;
    isReading = reading;
    if (reading) stdin.resume();
    else stdin.pause();
  }

  const inbox = createInbox(budget, callsPerTurn(limits), {
    parse,
    deliver: (message) => transport.onmessage?.(message),
    cancelled: (id) => void batches.settle(id),
    setReading,
  });
  const reader = createLineReader(limits, { line: inbox.push, refuse: (refusal) => outbox.write(wireText(refusal)) });
  const read = (chunk: Buffer | string): void => reader.push(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);

  /** A client that has said all may take its time to read, as with any filter. Only a signal hurries it. */
  async function endOnceRead(): Promise<void> {
    await outbox.flushed();
    flushMs = FLUSH_AFTER_END_MS;
    onEnd();
  }
  const end = (): void => {
    reader.end();
    inbox.whenEmpty(() => void endOnceRead());
  };

  const transport: StdioTransport = {
    async start() {
      isReading = true;
      stdin.on('data', read).once('end', end).on('error', onEnd);
      stdout.on('error', onEnd);
      if (stdin.readableEnded) setImmediate(end);
    },
    async send(message) {
      if ('method' in message || message.id === undefined) {
        // Progress and log messages have no bound of their own.
        if ('id' in message || !outbox.isFull()) outbox.write(wireText(message));
        return;
      }
      respond(message.id, message);
      inbox.answered(message.id);
    },
    setProtocolVersion: (negotiated) => void (version = negotiated),
    holdOf: inbox.holdOf,
    stopReading() {
      isStopped = true;
      stdin.off('data', read).off('end', end).pause();
      const waiting = inbox.stop();
      if (waiting.length > 0) refuse('The server is closing.', waiting, INTERNAL_ERROR);
    },
    async close() {
      transport.stopReading();
      await outbox.flushed(flushMs);
      transport.onclose?.();
    },
  };
  return transport;
}
