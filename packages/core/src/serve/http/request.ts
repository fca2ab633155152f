import type { GateRequest } from '../access/gate.js';
import type { Reply } from '../access/reply.js';

/** A Node or a web request. Web objects are slow to make, so each is made only when it is asked for. */
export interface HttpRequest extends GateRequest {
  /** Text, or what the host's body parser made of it. `undefined` if the caller has gone. Throws `LimitExceeded`. */
  body(): Promise<string | { parsed: unknown } | undefined>;
  headers(this: void): Headers;
  /** Without its body. Its signal aborts when the caller goes away. */
  web(): Request;
  onGone(listener: () => void): void;
}

export type HttpResponse = Reply | Response;

// Not `instanceof Response`: to touch that global loads all of fetch, and a host may have replaced it.
export const isWeb = (answer: HttpResponse): answer is Response => 'bodyUsed' in answer;
