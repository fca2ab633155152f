import type { ServerEvent } from '@modelcontextprotocol/server';
import type { Awaitable } from './json.js';
import { hasFunctions } from './reflection.js';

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
  /** The text kept under `key`, until its time is up. Rejects when the store is out of reach. */
  get?(key: string): Awaitable<string | undefined>;
  /** Keeps text for `ttlMs`, in place of any under `key`. Rejects when the store is full or out of reach. */
  set?(key: string, value: string, ttlMs: number): Awaitable<void>;
  /** Rejects when the store is out of reach. */
  delete?(key: string): Awaitable<void>;
  /** Tells the listeners of every node, this one too. Never throws. */
  publish(event: ServerEvent): void;
  /** Returns the function that stops listening. */
  subscribe(listener: (event: ServerEvent) => void): () => void;
  close(): Promise<void>;
}

/** A store that also keeps values. One written without `get`, `set` and `delete` does everything else. */
export type ValueStore = Required<Store>;

export function keepsValues(store: Store): store is ValueStore {
  return hasFunctions(store, 'get', 'set', 'delete');
}
