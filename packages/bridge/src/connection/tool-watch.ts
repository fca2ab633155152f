import { setTimeout as sleep } from 'node:timers/promises';
import type { Link } from './link.js';
import { readToolList, type ToolList } from './tool-list.js';

// A server that announces changes without pause is read at this pace.
const REREAD_MS = 100;

/** Keeps one connection's tool list current. It reads one list at a time, however many changes are announced. */
export class ToolWatch {
  #stale = false;
  #reading = false;

  constructor(
    private readonly link: Link,
    private readonly onList: (list: ToolList) => void,
  ) {
    link.onToolsChanged = () => this.refresh();
  }

  /** A change that is announced meanwhile waits for `catchUp`. */
  async first(): Promise<ToolList> {
    this.#reading = true;
    const list = await readToolList(this.link);
    this.#reading = false;
    return list;
  }

  refresh(): void {
    this.#stale = true;
    this.catchUp();
  }

  /** Reads the list if it is known to be stale. */
  catchUp(): void {
    if (this.#stale && !this.#reading) void this.#read();
  }

  async #read(): Promise<void> {
    this.#reading = true;
    try {
      while (this.#stale) {
        this.#stale = false;
        this.onList(await readToolList(this.link));
        if (this.#stale) await sleep(REREAD_MS, null, { ref: false });
      }
    } catch {
      // The old list stands until the next good heartbeat tries again.
      this.#stale = true;
    }
    this.#reading = false;
  }
}
