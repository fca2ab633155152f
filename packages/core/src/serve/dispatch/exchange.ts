import type { ClientCapabilities, InputRequest, LoggingLevel } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.js';
import type { Awaitable } from '../../api/json.js';
import type { RoundState } from '../questions/state.js';
import type { Hold } from '../limits/hold.js';
import type { Era } from '../../call/registry.js';

/** The first revision of the `modern` era. Revisions are dates, so they compare as text. */
export const MODERN_VERSION = '2026-07-28';

/** Where a request came from. */
export interface Origin {
  caller: Caller;
  /** Over HTTP. A function, since few calls need them and they are slow to make. */
  headers?(this: void): Headers;
  /** The revision that the request names, where no handshake has settled one. */
  version?: string;
  /** What the request has taken from the budget. */
  hold?: Hold;
}

/** The way back to the client during a request. */
export interface Channel {
  notify(notification: { method: string; params: Record<string, unknown> }): Promise<void>;
  /** Obeys the level that the client set. */
  log(level: LoggingLevel, data: unknown): Promise<void>;
  /** Puts a question to a client of the `legacy` era. */
  ask(question: InputRequest, options: { timeout: number; signal?: AbortSignal }): Promise<unknown>;
}

/** What a round starts from, after an earlier one has ended with questions. */
export interface Retry {
  responses?: Record<string, unknown>;
  /** The signed state, as a `modern` client sends it back. */
  state?: unknown;
  /** The state itself, where it never left the server. */
  opened?: RoundState;
}

/** One request, whichever transport and whichever line of the SDK carried it. */
export interface Exchange extends Origin {
  era: Era;
  meta?: Record<string, unknown>;
  signal?: AbortSignal;
  capabilities?: ClientCapabilities;
  /** None for a call from code. */
  channel?: Channel;
  /** Answers a confirmation, for a call from code. */
  confirm?(this: void, question: string): Awaitable<boolean>;
  /** The server that took it also answers `tasks/get`. One that we are attached to does not. */
  servesTasks?: boolean;
  /** Its caller cannot come back for more, so it gets no task and no parts. */
  inFull?: boolean;
  retry?: Retry;
  /** The last progress that was reported. */
  progress?: number;
}
