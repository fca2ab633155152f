import type { InputRequest } from '@modelcontextprotocol/client';
import { CALL_MS, type CallClock } from './call-clock.js';

/** Whoever made a call through the gateway. */
export interface Asker {
  /** The same for all calls of one caller. Absent where callers cannot be told apart. */
  identity?: string;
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

  /** The one call that can have raised a question, if there is just one. */
  sole(): OpenCall | undefined {
    const [call] = this;
    return this.size === 1 && this.#isOnly(call!.asker?.identity) ? call : undefined;
  }

  /** Whether no other caller has a call that was given up. */
  #isOnly(identity: string | undefined): boolean {
    const abandoned = this.#abandoned;
    return !abandoned || Date.now() > abandoned.until || (identity !== undefined && abandoned.identity === identity);
  }
}
