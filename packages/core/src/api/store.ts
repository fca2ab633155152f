import type { ServerEvent } from '@modelcontextprotocol/server';
import type { Awaitable } from './json.js';

/** A caller's calls in the current window, this one included. */
export interface CallCount {
  calls: number;
  /** How long until the window ends. */
  resetMs: number;
}

/** State that several nodes share. `publish` and `subscribe` make it an event bus for the SDK. */
export interface Store {
  /** Counts one call. A window opens with its first call. Rejects when the store is out of reach. */
  count(key: string, windowMs: number): Awaitable<CallCount>;
  /** True for only the first of all who spend `id` within `ttlMs`. Rejects when it cannot tell. */
  spend(id: string, ttlMs: number): Awaitable<boolean>;
  /** Tells the listeners of every node, this one too. Never throws. */
  publish(event: ServerEvent): void;
  /** Returns the function that stops listening. */
  subscribe(listener: (event: ServerEvent) => void): () => void;
  close(): Promise<void>;
}
