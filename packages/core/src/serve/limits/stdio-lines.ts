import type { JSONRPCErrorResponse } from '@modelcontextprotocol/server';
import { LOCAL_CALLER } from '../access/caller.js';
import { INVALID_REQUEST } from '../access/reply.js';
import { requestIdOf } from '../request-id.js';
import { logFailure } from '../telemetry/failure-log.js';
import { checkMessageDepth } from './depth.js';
import { LimitExceeded, messageTooLarge, type ResolvedLimits } from './limits.js';

export interface LineHandlers {
  /** A line that is within the limits and not blank. It may still not be JSON. A `LimitExceeded` refuses it. */
  line(text: string): void;
  /** The answer to a refused request, where its id can be told. The log line has been written. */
  refuse(response: JSONRPCErrorResponse): void;
}

export interface LineReader {
  push(this: void, chunk: Buffer): void;
  /** Takes a last line that has no line break. */
  end(this: void): void;
}

const NEWLINE = 0x0a;
const EDGE_BYTES = 1024;

const MEMBER = String.raw`\s*"\w+"\s*:\s*(?:"(?:[^"\\]|\\.)*"|-?\d+)\s*`;
const LEADING_MEMBERS = new RegExp(String.raw`^\s*\{((?:${MEMBER},)*)`);
const TRAILING_MEMBERS = new RegExp(String.raw`((?:,${MEMBER})*)\}\s*$`);

/** A request's `id` and `method` stand before or after its `params`, so the two ends of the line hold them. */
function idAtEdges(head: string, tail: string): string | number | undefined {
  try {
    const members = `{${LEADING_MEMBERS.exec(head)?.[1] ?? ''}"":0${TRAILING_MEMBERS.exec(tail)?.[1] ?? ''}}`;
    return requestIdOf(JSON.parse(members));
  } catch {
    return undefined;
  }
}

/** Cuts a stream into lines. Of a line past `maxMessageBytes`, it keeps only the two ends. */
export function createLineReader(limits: ResolvedLimits, handlers: LineHandlers): LineReader {
  let parts: Buffer[] = [];
  let bytes = 0;
  let oversize: { head: string; tail: Buffer } | undefined;

  function refuse({ message }: LimitExceeded, head: string, tail: string): void {
    logFailure({ event: 'limit-exceeded', caller: LOCAL_CALLER, message });
    const id = idAtEdges(head, tail);
    if (id !== undefined) handlers.refuse({ jsonrpc: '2.0', id, error: { code: INVALID_REQUEST, message } });
  }

  function add(part: Buffer): void {
    if (oversize) {
      oversize.tail = Buffer.concat([oversize.tail, part.subarray(-EDGE_BYTES)]).subarray(-EDGE_BYTES);
      return;
    }
    parts.push(part);
    if ((bytes += part.length) <= limits.maxMessageBytes) return;
    const whole = Buffer.concat(parts.splice(0));
    oversize = { head: whole.toString('utf8', 0, EDGE_BYTES), tail: whole.subarray(-EDGE_BYTES) };
  }

  function end(): void {
    const refused = oversize;
    // Trimming also takes off a carriage return and a byte order mark.
    const text = (parts.length === 1 ? parts[0]! : Buffer.concat(parts)).toString().trim();
    parts = [];
    bytes = 0;
    oversize = undefined;
    if (refused) return refuse(messageTooLarge(limits), refused.head, refused.tail.toString());
    try {
      checkMessageDepth(text, limits);
      if (text) handlers.line(text);
    } catch (error) {
      if (!(error instanceof LimitExceeded)) throw error;
      refuse(error, text.slice(0, EDGE_BYTES), text.slice(-EDGE_BYTES));
    }
  }

  function push(chunk: Buffer): void {
    let start = 0;
    for (let at = chunk.indexOf(NEWLINE); at !== -1; at = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, at));
      start = at + 1;
      end();
    }
    if (start < chunk.length) add(chunk.subarray(start));
  }

  return { push, end };
}
