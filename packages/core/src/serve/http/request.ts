import type { GateRequest } from '../access/gate.js';
import type { Reply } from '../access/reply.js';
import type { Hold } from '../limits/hold.js';
import type { ResolvedLimits } from '../limits/limits.js';

/** A Node or a web request. Web objects are slow to make, so each is made only when it is asked for. */
export interface HttpRequest extends GateRequest {
  /** What it has taken from the budget. Whoever sends the answer releases it. */
  hold?: Hold;
  /**
   * Text, or what the host's body parser made of it. `undefined` if the caller has gone. Throws `LimitExceeded`.
   * Without `limits`, the caller is not known yet, and may send only a little.
   */
  body(limits?: ResolvedLimits): Promise<string | { parsed: unknown } | undefined>;
  /** Drops what is left of a refused body. Answer once this has settled. */
  discardBody(): Promise<void> | undefined;
  headers(this: void): Headers;
  /** Its body is not to be read. Its signal aborts when the caller goes away. `accept` replaces that header. */
  web(accept?: string): Request;
  onGone(this: void, listener: () => void): void;
}

/** Takes the body of a stream. It never asks the writer to wait. */
export interface Sink {
  write(chunk: string | Uint8Array): void;
  end(): void;
  /** Ends it so that the reader sees a failure. */
  abort(): void;
}

/** An answer whose body is still being written. */
export interface StreamReply {
  status: number;
  headers: Record<string, string>;
  /** Starts the body. Returns the function to call if the reader goes away before its end. */
  open(this: void, sink: Sink): () => void;
}

export type HttpResponse = Reply | StreamReply;

export const isStream = (answer: HttpResponse): answer is StreamReply => 'open' in answer;

/** Stops the writer of an answer that will not be sent. */
export function abandon(answer: HttpResponse): void {
  if (isStream(answer)) answer.open({ write() {}, end() {}, abort() {} })();
}

/** The same stream, which calls `listener` once: at its end, or when its reader goes away. */
export function whenOver(stream: StreamReply, listener: () => void): StreamReply {
  let isOver = false;
  const andTell = (finish: () => void) => (): void => {
    if (!isOver) listener();
    isOver = true;
    finish();
  };
  const open: StreamReply['open'] = (sink) => {
    const [end, abort] = [andTell(() => sink.end()), andTell(() => sink.abort())];
    return andTell(stream.open({ write: (chunk) => sink.write(chunk), end, abort }));
  };
  return { ...stream, open };
}

const MAX_STRANGER_BYTES = 64 * 1024;

/** For a body that is read before anyone has signed in. */
export const limitsForStrangers = (limits: ResolvedLimits): ResolvedLimits => ({
  ...limits,
  maxMessageBytes: Math.min(limits.maxMessageBytes, MAX_STRANGER_BYTES),
});

/** A web request with no body, whose signal aborts when the caller goes away. */
export function webRequestOf(request: HttpRequest, url: URL, accept: string | undefined): Request {
  const gone = new AbortController();
  const web = new Request(url, { method: request.method, headers: request.headers(), signal: gone.signal });
  if (accept) web.headers.set('accept', accept);
  // A request's signal follows the one it was given only for as long as something holds the request.
  request.onGone(() => gone.abort(new DOMException(`The caller of ${web.url} has gone.`, 'AbortError')));
  return web;
}
