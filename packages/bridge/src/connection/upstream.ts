import type { Lifecycle } from '../config/lifecycle.js';
import { Secrets } from '../config/secrets.js';
import type { ServerEntry } from '../config/server-config.js';
import { type ShownConfig, showConfig } from '../config/shown.js';
import type { ServiceConnectionState } from '../models/types.js';
import { deepFreeze } from '../schema/json-value.js';
import { SignIn } from '../sign-in/sign-in.js';
import { codeOf, describeFailure } from '../transports/failures.js';
import { LONGEST_CALL_MS } from './call-clock.js';
import type { ClientRole } from './client-role.js';
import { Dialler } from './dialler.js';
import { ATTEMPT_MS, type Link } from './link.js';
import { NO_TOOLS, sameTools, type ToolList } from './tool-list.js';
import { ToolWatch } from './tool-watch.js';
import { backoff, isUp, type LifeState, type LifeEvent, NEWBORN, transition } from './transition.js';

const MAX_MESSAGE = 2000;

/** Times are milliseconds since 1970. */
export interface History {
  ping?: number;
  success?: number;
  failure?: number;
  heartbeat?: number;
  check?: number;
  response?: number;
  nextRetry?: number;
  entered: number;
  responseMs?: number;
  error?: string;
  disconnectReason?: string;
}

export interface UpstreamObserver {
  /** Its state, its tools or both have changed. */
  changed(upstream: Upstream, from: ServiceConnectionState, listChanged: boolean): void;
}

/**
 * One server that a bridge reaches, which the public API calls a service: its state, and the timers and connections
 * that drive it. `transition.ts` has the rules.
 */
export class Upstream {
  life: LifeState = NEWBORN;
  /** The last list that was read. It outlives the connection, so that a call can wait for the next one. */
  tools: ToolList = NO_TOOLS;
  link: Link | undefined;
  readonly history: History = { entered: Date.now() };
  readonly secrets = new Secrets();
  readonly shown: ShownConfig;
  readonly dialler: Dialler;
  /** Each is called after every step of the life cycle. */
  readonly waiters = new Set<() => void>();
  readonly #signIn: SignIn | undefined;
  readonly #links = new Set<Link>();
  #watch: ToolWatch | undefined;
  #timer: NodeJS.Timeout | undefined;
  #beating: Link | undefined;
  #abandon: ((why: Error) => void) | undefined;
  #stopped: Promise<void> | undefined;

  constructor(
    readonly name: string,
    readonly entry: ServerEntry,
    readonly lifecycle: Lifecycle,
    readonly role: ClientRole,
    private readonly observer: UpstreamObserver,
  ) {
    const { secrets } = this;
    const { target } = entry;
    const oauth = target.kind === 'http' ? target.oauth : undefined;
    this.shown = deepFreeze(showConfig(entry, secrets));
    this.#signIn = oauth && new SignIn(oauth, secrets, lifecycle.unreachableRetryMs, () => this.#signedIn());
    this.dialler = new Dialler(entry, { serviceName: name, secrets, lifecycle, role, signIn: this.#signIn });
    if (this.isStartable) return;
    this.life = { ...NEWBORN, status: 'disconnected' };
    this.history.error = target.kind === 'unusable' ? target.reason : undefined;
    this.history.disconnectReason = this.history.error ?? 'It is disabled in its config.';
  }

  get isStartable(): boolean {
    return !this.entry.disabled && this.entry.target.kind !== 'unusable';
  }

  /** A sentence to add to a failure that a sign-in under way explains, with a space before it. */
  get signInNote(): string {
    return this.#signIn?.waitsForPerson ? ' The server is waiting for someone to sign in.' : '';
  }

  get up(): boolean {
    return isUp(this.life.status);
  }

  /** Free text that is safe to show. */
  safeText(text: string): string {
    return this.secrets.scrub(text).slice(0, MAX_MESSAGE);
  }

  /** Resolves when the attempt has its outcome. `after` is the end of the connection that this one replaces. */
  async attempt(after?: Promise<void>): Promise<void> {
    this.history.nextRetry = undefined;
    // The old process may hold a lock or a port that the new one needs.
    await Promise.all([after, ...[...this.#links].filter(({ wire }) => wire === 'stdio').map((old) => old.close())]);
    if (this.#stopped || !this.isStartable) return;
    const began = performance.now();
    const made: Link[] = [];
    let over: Error | undefined;
    const abandoned = new Promise<never>((_, reject) => (this.#abandon = (why) => reject((over = why))));
    const timer = setTimeout(() => this.#abandon?.(new Error(`It did not connect in ${ATTEMPT_MS} ms.`)), ATTEMPT_MS);
    const adopt = (link: Link): void => {
      if (over) throw over;
      made.push(link);
      this.#links.add(link);
    };
    try {
      const { link, watch, list } = await Promise.race([this.#connect(adopt), abandoned]);
      if (over ?? link.lostBecause) throw over ?? new Error(link.lostBecause);
      link.onLost = (reason) => this.#drop(link, 'lost', reason);
      [this.link, this.#watch] = [made.pop(), watch];
      this.#passed('connected', began, this.#setTools(list));
      watch.catchUp();
    } catch (error) {
      this.#failed('attempt-failed', describeFailure(error));
    } finally {
      clearTimeout(timer);
      this.#abandon = undefined;
      for (const link of made) void this.#release(link, link.close());
    }
  }

  /** Sends a heartbeat now, unless one is on its way. */
  async beat(): Promise<void> {
    const { link, history } = this;
    if (!link || this.#beating === link) return;
    this.#beating = link;
    clearTimeout(this.#timer);
    history.ping = Date.now();
    const began = performance.now();
    const wasBusy = link.calls.size > 0;
    const failure = await link.heartbeat().then(
      () => undefined,
      (error: unknown) => ({ error }),
    );
    if (this.link !== link) return;
    this.#beating = undefined;
    if (!failure) {
      if (this.life.status === 'warning') this.#watch?.refresh();
      else this.#watch?.afterHeartbeat();
      history.heartbeat = Date.now();
      history.error = undefined;
      return this.#passed('heartbeat-passed', began);
    }
    if (link.neverRan(failure.error)) return link.giveUp(failure.error);
    const timedOut = codeOf(failure.error) === 'REQUEST_TIMEOUT';
    // A server with calls in flight may only be busy. Calls that keep coming must not hide a frozen one for ever.
    const mayBeBusy = Date.now() - history.response! < Math.max(LONGEST_CALL_MS, link.calls.longestTimeoutMs);
    const answeredSince = wasBusy && history.response! >= history.ping;
    if ((link.calls.size > 0 && mayBeBusy) || answeredSince) return this.#schedule();
    const reason = timedOut ? `no answer in ${this.lifecycle.timeoutMs} ms` : describeFailure(failure.error);
    this.#drop(link, 'heartbeat-failed', `The heartbeat failed: ${reason}.`);
  }

  /** Resolves once the tools have been read afresh, or that has failed. */
  async rereadTools(): Promise<void> {
    await this.#watch?.reread();
  }

  /** Resolves once nothing of the server is left running. */
  stop(reason: string): Promise<void> {
    if (this.#stopped) return this.#stopped;
    this.link = undefined;
    this.#abandon?.(new Error(reason));
    this.#signIn?.stop();
    const closing = Promise.all([...this.#links].map((link) => this.#release(link, link.close())));
    this.#stopped = closing.then(() => this.#step('closed'));
    if (this.isStartable) this.history.disconnectReason = reason;
    this.#step('disconnect');
    return this.#stopped;
  }

  async #connect(adopt: (link: Link) => void): Promise<{ link: Link; watch: ToolWatch; list: ToolList }> {
    const link = await this.dialler.dial(adopt);
    const watch = new ToolWatch(link, (list) => {
      if (this.link === link && this.#setTools(list)) this.observer.changed(this, this.life.status, true);
    });
    const list = await watch.first().catch((error: unknown) => link.explain(error));
    return { link, watch, list };
  }

  /** A sign-in that outlasted its attempt need not wait for the next one. */
  #signedIn(): void {
    if (this.history.nextRetry === undefined) return;
    clearTimeout(this.#timer);
    void this.attempt();
  }

  #setTools(list: ToolList): boolean {
    const same = sameTools(this.tools, list);
    this.tools = same ? { ...list, usable: this.tools.usable } : list;
    return !same;
  }

  async #release(link: Link, closing: Promise<void>): Promise<void> {
    await closing;
    this.#links.delete(link);
  }

  /** Counts a failure of the connection, and closes it if the server is then no longer up. */
  #drop(link: Link, event: LifeEvent, reason: string): void {
    if (this.link !== link) return;
    if (!isUp(transition(this.life, event, this.lifecycle).status)) {
      this.link = undefined;
      this.history.disconnectReason = this.safeText(reason);
      void this.#release(link, link.retire());
    }
    this.#failed(event, reason);
  }

  #passed(event: LifeEvent, began: number, listChanged = false): void {
    const now = Date.now();
    Object.assign(this.history, { success: now, check: now, response: now, responseMs: performance.now() - began });
    this.#step(event, listChanged);
  }

  #failed(event: LifeEvent, reason: string): void {
    if (this.#stopped) return;
    Object.assign(this.history, {
      failure: Date.now(),
      check: Date.now(),
      error: this.safeText(reason) + this.signInNote,
    });
    this.#step(event);
  }

  #step(event: LifeEvent, listChanged = false): void {
    const from = this.life.status;
    this.life = transition(this.life, event, this.lifecycle);
    if (this.life.status !== from) this.history.entered = Date.now();
    this.#schedule();
    if (this.life.status !== from) this.observer.changed(this, from, listChanged);
    for (const waiter of this.waiters) waiter();
  }

  #schedule(): void {
    const { lifecycle, life } = this;
    clearTimeout(this.#timer);
    this.history.nextRetry = undefined;
    if (this.up) {
      this.#timer = setTimeout(() => void this.beat(), lifecycle.heartbeatMs / (life.status === 'warning' ? 3 : 1));
    } else if (life.status === 'reconnecting' || life.status === 'unreachable') {
      const slowly = life.status === 'unreachable';
      const delay = slowly ? lifecycle.unreachableRetryMs : backoff(life.reconnectAttempts, lifecycle, Math.random());
      this.history.nextRetry = Date.now() + delay;
      this.#timer = setTimeout(() => void this.attempt(), delay);
    }
  }
}
