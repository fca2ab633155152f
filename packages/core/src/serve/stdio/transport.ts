import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import { INVALID_REQUEST, isSpecType, PARSE_ERROR } from '@modelcontextprotocol/server';
import { LOCAL_CALLER } from '../access/caller.js';
import type { Budget } from '../limits/budget.js';
import type { ResolvedLimits } from '../limits/limits.js';
import { createLineReader } from '../limits/stdio-lines.js';
import { isRecord } from '../../api/json.js';
import { logFailure } from '../telemetry/failure-log.js';
import { dropNullArguments } from '../null-arguments.js';
import { wireText } from '../fast-path/wire-text.js';
import { guardStdout } from './stdout-guard.js';

export interface StdioTransport extends Transport {
  /** Takes no more messages, but still sends. */
  stopReading(): void;
}

/**
 * In place of the SDK's, which drops the calls in flight when stdin closes, and stops for good at a long line.
 * `onEnd` is called when the client has nothing more to say, or has gone.
 */
export function createStdioTransport(limits: ResolvedLimits, onEnd: () => void, _budget?: Budget): StdioTransport {
  const write = guardStdout();
  const { stdin, stdout } = process;
  const reply = (message: JSONRPCMessage): void => void write(`${wireText(message)}\n`);

  function refuse(code: number, message: string, request?: unknown): void {
    logFailure({ event: 'invalid-message', caller: LOCAL_CALLER, message });
    const id = isRecord(request) && 'method' in request ? request['id'] : undefined;
    if (typeof id === 'string' || typeof id === 'number') reply({ jsonrpc: '2.0', id, error: { code, message } });
  }

  function line(text: string): void {
    let message: unknown;
    try {
      message = JSON.parse(text);
    } catch {
      return refuse(PARSE_ERROR, 'A line of input is not JSON.');
    }
    if (!isSpecType.JSONRPCMessage(message)) return refuse(INVALID_REQUEST, 'That is not a JSON-RPC message.', message);
    dropNullArguments(message);
    transport.onmessage?.(message);
  }

  const reader = createLineReader(limits, { line, refuse: reply });
  const read = (chunk: Buffer | string): void => reader.push(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
  const end = (): void => {
    reader.end();
    onEnd();
  };
  const transport: StdioTransport = {
    async start() {
      stdin.on('data', read).once('end', end).on('error', onEnd);
      stdout.on('error', onEnd);
      if (stdin.readableEnded) setImmediate(end);
    },
    send: async (message) => reply(message),
    stopReading: () => void stdin.off('data', read).off('end', end).pause(),
    async close() {
      transport.stopReading();
      await new Promise((flushed) => write('', flushed));
      transport.onclose?.();
    },
  };
  return transport;
}
