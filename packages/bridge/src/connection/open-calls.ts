import type { InputRequest } from '@modelcontextprotocol/client';
import { CALL_MS, type CallClock } from './call-clock.js';

/** Whoever made a call through the gateway. */
export interface Asker {
  /** The token that an HTTP caller sent. Without one, callers cannot be told apart. */
  identity?: string;
  /** Nobody else can call the gateway, so any question is for this caller. */
  isOnlyCaller: boolean;
  ask(question: InputRequest, signal: AbortSignal): Promise<unknown>;
}

export interface OpenCall {
  args: object;
  clock: CallClock;
  asker?: Asker;
}

/** The calls of one connection that wait for an answer. A 2025 server's question does not say which of them asks. */
export class OpenCalls extends Set<OpenCall> {
  /** The calls that were given up, and that the server may still be running. */
  #abandoned: { identity: string | undefined; until: number } | undefined;

  get longestTimeoutMs(): number {
    return [...this].reduce((longest, { clock }) => Math.max(longest, clock.timeoutMs), 0);
  }

  abandon({ asker }: OpenCall): void {
    const identity = this.#isOnly(asker?.identity) ? asker?.identity : undefined;
    this.#abandoned = { identity, until: Date.now() + CALL_MS };
  }

  /** Whom to ask a question that does not say which call raised it, if just one caller can have. */
  askerOfAny(): Asker | undefined {
    const asker = [...this].at(-1)?.asker;
    return asker?.isOnlyCaller || (this.size === 1 && this.#isOnly(asker?.identity)) ? asker : undefined;
  }

  /** Whether no other caller has a call that was given up. */
  #isOnly(identity: string | undefined): boolean {
    const abandoned = this.#abandoned;
    return !abandoned || Date.now() > abandoned.until || (identity !== undefined && abandoned.identity === identity);
  }
}
