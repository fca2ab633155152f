import { setTimeout as sleep } from 'node:timers/promises';
import type { Link } from './link.js';
import { readToolList, type ToolList } from './tool-list.js';

// A server that announces changes without pause is read at this pace.
const REREAD_MS = 100;

/** Keeps one connection's tool list current. It reads one list at a time, however many changes are announced. */
export class ToolWatch {
  #stale = false;
  #reading = false;
  #expiresAt = Infinity;
  /** Each waits for a read that has yet to begin. */
  readonly #waiters: (() => void)[] = [];

  constructor(
    private readonly link: Link,
    private readonly onList: (list: ToolList) => void,
  ) {
    link.onToolsChanged = () => this.refresh();
  }

  /** A change that is announced meanwhile waits for `catchUp`. */
  async first(): Promise<ToolList> {
    this.#reading = true;
    const list = await this.#readList();
    this.#reading = false;
    return list;
  }

  refresh(): void {
    this.#stale = true;
    this.catchUp();
  }

  /** Resolves once the list has been read afresh, or that has failed. */
  reread(): Promise<void> {
    return new Promise((done) => {
      this.#waiters.push(done);
      this.refresh();
    });
  }

  /** Reads the list if it is known to be stale. */
  catchUp(): void {
    if (this.#stale && !this.#reading) void this.#read();
  }

  /** As `catchUp`, and also if the time for which the server vouched for the list has passed. */
  afterHeartbeat(): void {
    this.#stale ||= !this.#reading && Date.now() >= this.#expiresAt;
    this.catchUp();
  }

  async #readList(): Promise<ToolList> {
    const began = Date.now();
    const list = await readToolList(this.link);
    this.#expiresAt = began + list.ttlMs;
    return list;
  }

  async #read(): Promise<void> {
    this.#reading = true;
    try {
      while (this.#stale) {
        this.#stale = false;
        const served = this.#waiters.length;
        this.onList(await this.#readList());
        for (const done of this.#waiters.splice(0, served)) done();
        if (this.#stale) await sleep(REREAD_MS, null, { ref: false });
      }
    } catch {
      // The old list stands until the next good heartbeat tries again.
      this.#stale = true;
      for (const done of this.#waiters.splice(0)) done();
    }
    this.#reading = false;
  }
}
