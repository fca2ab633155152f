import type { ClientCapabilities, InputRequest, LoggingLevel } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.js';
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
}

/** The way back to the client during a request. */
export interface Channel {
  notify(notification: { method: string; params: Record<string, unknown> }): Promise<void>;
  /** Obeys the level that the client set. */
  log(level: LoggingLevel, data: unknown): Promise<void>;
  /** Puts a question to a client of the `legacy` era. */
  ask(question: InputRequest, options: { timeout: number; signal?: AbortSignal }): Promise<unknown>;
}

/** What a `modern` client sends when it repeats a request with answers. */
export interface Retry {
  responses?: Record<string, unknown>;
  state?: unknown;
}

/** One request, whichever transport and whichever line of the SDK carried it. */
export interface Exchange extends Origin {
  era: Era;
  meta?: Record<string, unknown>;
  signal?: AbortSignal;
  capabilities?: ClientCapabilities;
  channel?: Channel;
  retry?: Retry;
  /** The last progress that was reported. */
  progress?: number;
}
