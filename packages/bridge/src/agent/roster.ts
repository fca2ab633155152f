import { ProjectError } from '@class2mcp/core/internal';
import type { Lifecycle } from '../config/lifecycle.js';
import type { ServerEntry } from '../config/server-config.js';
import { warnOfListener } from '../connection/call.js';
import type { ClientRole } from '../connection/client-role.js';
import { Upstream } from '../connection/upstream.js';
import { isUp } from '../connection/transition.js';
import { digest, NameTable } from '../functions/names.js';
import type { ServiceConnectionState } from '../models/types.js';

/** What each event of a bridge carries. */
export interface BridgeEvents {
  state: { name: string; from: ServiceConnectionState; to: ServiceConnectionState };
  /** The tools on offer changed: a server came or went, or changed its list. */
  tools: { name: string; toolCount: number };
}

type Listeners = { [Event in keyof BridgeEvents]: Set<(event: BridgeEvents[Event]) => unknown> };

/** One agent's servers, with their function names and their listeners. */
export class Roster {
  readonly upstreams = new Map<string, Upstream>();
  readonly names = new NameTable();
  /** Counts the changes to the tools on offer. */
  revision = 0;
  closed = false;
  readonly #listeners: Listeners = { state: new Set(), tools: new Set() };
  /** Also those that were replaced or removed, until they have stopped. */
  readonly #running = new Set<Upstream>();

  constructor(
    readonly agentId: string | undefined,
    readonly lifecycle: Lifecycle,
    readonly role: ClientRole,
  ) {}

  /** The id of this agent's connection to a server, or of the agent itself if none is named. */
  clientId(serviceName?: string): string {
    return `client_${digest(this.agentId, serviceName).slice(0, 16)}`;
  }

  /** Starts them side by side. Each promise resolves after its server's first attempt. */
  add(entries: Map<string, ServerEntry>): Promise<Upstream>[] {
    if (this.closed) {
      throw new ProjectError({ code: 'bridge-closed', message: 'The bridge is closed.', fix: 'Create another.' });
    }
    this.names.admit([...entries.keys()]);
    return [...entries].map(async ([name, entry]) => {
      const earlier = [...this.#running].filter((old) => old.name === name);
      const upstream = new Upstream(name, entry, this.lifecycle, this.role, {
        changed: (...args) => this.#changed(...args),
      });
      this.upstreams.set(name, upstream);
      this.#running.add(upstream);
      await upstream.attempt(this.#stop(earlier, 'Another connection replaced it.'));
      return upstream;
    });
  }

  stop(name: string, reason: string): Promise<void> {
    const named = [...this.#running].filter((upstream) => upstream.name === name);
    return this.#stop(named, reason);
  }

  stopAll(reason: string): Promise<void> {
    return this.#stop([...this.#running], reason);
  }

  async #stop(upstreams: Upstream[], reason: string): Promise<void> {
    await Promise.all(upstreams.map((upstream) => upstream.stop(reason).then(() => this.#running.delete(upstream))));
  }

  on<Event extends keyof BridgeEvents>(event: Event, listener: (event: BridgeEvents[Event]) => unknown): () => void {
    if (!Object.hasOwn(this.#listeners, event)) throw new TypeError(`A bridge has "state" and "tools" events only.`);
    const listeners = this.#listeners[event];
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  #emit<Event extends keyof BridgeEvents>(event: Event, payload: BridgeEvents[Event]): void {
    // An async function runs the listener at once, and turns what it throws or rejects with into one rejection.
    for (const listener of Array.from(this.#listeners[event])) (async () => listener(payload))().catch(warnOfListener);
  }

  #changed(upstream: Upstream, from: ServiceConnectionState, listChanged: boolean): void {
    const { name, up, tools, life } = upstream;
    if (listChanged) for (const toolName of tools.usable.keys()) this.names.nameOf(name, toolName);
    const offerChanged = listChanged || (up !== isUp(from) && tools.usable.size > 0);
    if (offerChanged) this.revision++;
    if (life.status !== from) this.#emit('state', { name, from, to: life.status });
    if (offerChanged) this.#emit('tools', { name, toolCount: up ? tools.usable.size : 0 });
  }
}
