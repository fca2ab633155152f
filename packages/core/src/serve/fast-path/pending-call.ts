import { type JSONRPCMessage, ProtocolErrorCode, type RequestId } from '@modelcontextprotocol/server';
import type { Origin } from '../dispatch/exchange.js';
import type { HttpResponse, Sink } from '../http/request.js';
import { wireText } from './wire-text.js';

const JSON_HEADERS = { 'content-type': 'application/json' };
const STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache, no-transform',
  'x-accel-buffering': 'no',
};

const eventOf = (message: JSONRPCMessage): string => `event: message\ndata: ${wireText(message)}\n\n`;

/** One request on the HTTP fast path. Its answer is plain JSON, unless the call says something before its result. */
export class PendingCall {
  /** The SDK found nothing wrong with it. */
  reached = false;
  /** Whether the client reads streams. If not, it hears only the result. */
  mayStream = true;
  /** A long silence turns its answer into a stream, which proxies can see is alive. */
  keepsAlive = false;
  #isSilent = false;
  #isOver = false;
  /** What was said before the stream had its reader. Set once the answer is a stream. */
  #early: string[] | undefined;
  #sink: Sink | undefined;

  constructor(
    readonly id: RequestId,
    readonly origin: Origin,
    /** Given nothing, the SDK's handler takes the request. Only the first call counts. */
    readonly answer: (answer: HttpResponse | undefined) => void,
    readonly cancel: () => void,
  ) {}

  notify(message: JSONRPCMessage): void {
    if (this.mayStream) this.#write(eventOf(message));
  }

  /** Called at intervals. A call that has said nothing since the last one sends a comment. */
  tick(): void {
    if (this.#isSilent && (this.#early || (this.keepsAlive && this.mayStream))) this.#write(': keepalive\n\n');
    else this.#isSilent = true;
  }

  finish(response: JSONRPCMessage): void {
    if (!this.reached) return this.answer(undefined);
    if (this.#early) {
      this.#write(eventOf(response));
      this.#isOver = true;
      return this.#sink?.end();
    }
    const incapable = 'error' in response && response.error.code === ProtocolErrorCode.MissingRequiredClientCapability;
    this.answer({ status: incapable ? 400 : 200, headers: JSON_HEADERS, body: wireText(response) });
  }

  #write(text: string): void {
    this.#isSilent = false;
    if (this.#sink) return this.#sink.write(text);
    if (this.#early) return void this.#early.push(text);
    this.#early = [text];
    this.answer({ status: 200, headers: STREAM_HEADERS, open: (sink) => this.#open(sink) });
  }

  #open(sink: Sink): () => void {
    this.#sink = sink;
    sink.write(this.#early!.splice(0).join(''));
    if (this.#isOver) sink.end();
    return this.cancel;
  }
}
