export const CALL_MS = 60_000;
export const LONGEST_CALL_MS = 600_000;

/**
 * The time that one call has. Progress starts it again and a question stops it, up to `LONGEST_CALL_MS` in all. The
 * SDK's own timeout cannot be stopped, and its ceiling neither fires between reports nor tells the server.
 */
export class CallClock {
  /** The limit that was reached, if one was. */
  expiredMs: number | undefined;
  readonly #began = performance.now();
  readonly #timer: NodeJS.Timeout;
  #ceiling: NodeJS.Timeout | undefined;
  #questions = 0;
  #stopped = false;

  constructor(
    readonly timeoutMs: number,
    private readonly onExpired: () => void,
  ) {
    this.#timer = setTimeout(() => this.#questions === 0 && this.#expire(timeoutMs), timeoutMs);
  }

  restart(): void {
    if (this.#stopped) return;
    const longestMs = Math.max(LONGEST_CALL_MS, this.timeoutMs);
    this.#ceiling ??= setTimeout(() => this.#expire(longestMs), this.#began + longestMs - performance.now());
    this.#timer.refresh();
  }

  /** Counts a question that opens (1) or closes (-1). */
  countQuestion(change: 1 | -1): void {
    this.#questions += change;
    this.restart();
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
    clearTimeout(this.#ceiling);
  }

  #expire(limitMs: number): void {
    this.expiredMs = limitMs;
    this.onExpired();
  }
}
