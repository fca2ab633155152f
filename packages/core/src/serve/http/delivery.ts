// Writes an answer at its reader's pace. What waits counts against the budget, and has a deadline.
import { logFailure } from '../telemetry/failure-log.js';
import type { Reply } from '../access/reply.js';
import type { Hold } from '../limits/hold.js';
import type { ResolvedLimits } from '../limits/limits.js';
import { type Transfer, watchTransfer } from '../limits/transfer.js';
import type { Sink, StreamReply } from './request.js';

/** A longer answer is written in slices of this size, so that its reader's progress can be seen. */
export const SLICE_BYTES = 256 * 1024;
/** How much of a stream may wait for a caller who does not read it. */
const MAX_BACKLOG_BYTES = 16 * 2 ** 20;
/** The objects around a chunk that waits. */
const CHUNK_BYTES = 256;

/** The body of a Node or a web response. */
export interface Outlet {
  /** False if the reader is behind. `Delivery.drained` is called when it has caught up. */
  write(chunk: string | Uint8Array): boolean;
  /** `Delivery.closed` is called once all has left, or the reader has gone. */
  end(): void;
  destroy(): void;
}

export interface DeliveryOptions {
  limits: ResolvedLimits;
  hold: Hold | undefined;
}

/** A long body as a stream. Its text is turned into bytes at once, which moves it out of the heap. */
export function asStream({ status, headers, body = '' }: Reply): StreamReply {
  const waiting = [Buffer.from(body)];
  return {
    status,
    headers: { 'content-length': String(waiting[0]!.length), ...headers },
    open(sink) {
      sink.write(waiting.pop()!);
      sink.end();
      return () => {};
    },
  };
}

/** A caller who has gone cancels the call, and a turn lets its method be counted as lingering first. */
export const releaseSoon = (hold: Hold | undefined): void => void setImmediate(() => hold?.release());

export class Delivery implements Sink {
  readonly #outlet: Outlet;
  readonly #limits: ResolvedLimits;
  readonly #hold: Hold | undefined;
  readonly #requestBytes: number;
  #queue: Uint8Array[] = [];
  /** How many of the queue's chunks have been written. */
  #written = 0;
  /** The memory of the queue, and of what the outlet was last given. */
  #backlog = 0;
  #lastBytes = 0;
  /** Set while the reader is behind. */
  #transfer: Transfer | undefined;
  #state: 'open' | 'ending' | 'ended' | 'closed' = 'open';
  #cancel: (() => void) | undefined;

  constructor(outlet: Outlet, { limits, hold }: DeliveryOptions) {
    this.#outlet = outlet;
    this.#limits = limits;
    this.#hold = hold;
    this.#requestBytes = hold?.bytes ?? 0;
  }

  start({ open }: StreamReply): void {
    const cancel = open(this);
    if (this.#state === 'closed') cancel();
    else if (this.#state === 'open') this.#cancel = cancel;
  }

  write(chunk: string | Uint8Array): void {
    if (this.#state !== 'open') return;
    if (!this.#transfer && chunk.length <= SLICE_BYTES) {
      if (!this.#outlet.write(chunk)) this.behind(chunk.length);
      return;
    }
    if (this.#backlog > MAX_BACKLOG_BYTES) return this.#cutOff('its stream was too far behind');
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    for (let at = 0; at < bytes.length; at += SLICE_BYTES) this.#queue.push(bytes.subarray(at, at + SLICE_BYTES));
    this.#count(bytes.length + CHUNK_BYTES);
    if (!this.#transfer) this.drained();
  }

  end(): void {
    if (this.#state !== 'open') return;
    this.#cancel = undefined;
    this.#state = 'ending';
    if (!this.#transfer) this.drained();
  }

  abort(): void {
    this.#outlet.destroy();
    this.closed();
  }

  /** The outlet holds `bytes` that its reader has yet to take. */
  behind(bytes: number): void {
    if (this.#state === 'closed') return;
    this.#lastBytes = bytes;
    if (this.#queue.length === 0) this.#count(bytes);
    this.#transfer ??= watchTransfer(this.#limits, this.#hold, (why) =>
      this.#cutOff(why === 'dropped' ? 'its room was needed [limits.maxHeldBytes]' : 'it was read too slowly'),
    );
  }

  drained(): void {
    if (this.#state === 'closed' || this.#state === 'ended') return;
    this.#transfer?.moved(this.#lastBytes);
    while (this.#written < this.#queue.length) {
      const chunk = this.#queue[this.#written++]!;
      if (!this.#outlet.write(chunk)) return this.behind(chunk.length);
    }
    this.#emptyQueue();
    this.#count(-this.#backlog);
    if (this.#state !== 'ending') return;
    this.#state = 'ended';
    this.#outlet.end();
  }

  closed(): void {
    if (this.#state === 'closed') return;
    const cancel = this.#cancel;
    this.#state = 'closed';
    this.#emptyQueue();
    if (!cancel) return this.#hold?.release();
    cancel();
    releaseSoon(this.#hold);
  }

  #emptyQueue(): void {
    this.#transfer?.stop();
    this.#transfer = undefined;
    this.#queue = [];
    this.#written = 0;
  }

  #count(bytes: number): void {
    this.#backlog += bytes;
    this.#hold?.resize(this.#requestBytes + this.#backlog);
  }

  #cutOff(why: string): void {
    const caller = this.#hold && { id: this.#hold.account.id };
    logFailure({ event: 'answer-dropped', caller, message: `An answer was dropped: ${why}.` });
    this.abort();
  }
}
