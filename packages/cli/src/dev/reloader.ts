import { EventEmitter } from 'node:events';
import type { Problem } from '@class2mcp/core/internal';
import type { LoadOrder } from './messages.js';
import { startVersion, type Version } from './version.js';

export interface Serving {
  version: Version;
  /** Unlike the version's key, no secret. */
  id: string;
  port: number;
  pagePort: number;
  summary: string;
  loadMs: number;
}

interface Events {
  /** `loading`, `serving` or `problems` has changed. */
  status: [];
  loaded: [Serving];
  failed: [Problem[]];
  files: [string[]];
}

const RETIRE_MS = 60_000;
const CLOSE_MS = 3000;
/** A version that dies sooner than this would most likely die again, so it waits for a save. */
const STEADY_MS = 2000;
/** Starting the next process waits this long, so that the first calls to a new version have the processor. */
const WARM_DELAY_MS = 200;

/** Keeps the last version that loaded serving, and a process warm for the next. */
export class Reloader extends EventEmitter<Events> {
  serving: Serving | undefined;
  problems: Problem[] = [];
  /** Why a version ended by itself. It outlasts the restart, which would otherwise hide it, until the next save. */
  crash: { at: number; problems: Problem[] } | undefined;
  #loading: Version | undefined;
  #spare: Version | undefined;
  #closed = false;
  readonly #alive = new Set<Version>();

  constructor(private readonly order: LoadOrder) {
    super();
    this.setMaxListeners(0);
  }

  get loading(): boolean {
    return this.#loading !== undefined;
  }

  /** Abandons a load in progress, which has read files that are now out of date. */
  reload(): Promise<void> {
    this.crash = undefined;
    return this.#load();
  }

  async #load(): Promise<void> {
    if (this.#closed) return;
    const started = performance.now();
    this.#loading?.kill();
    const version = (this.#loading = this.#spare ?? this.#start());
    this.#spare = undefined;
    this.emit('status');
    const loaded = await version.load(this.order, (files) => this.emit('files', files));
    if (this.#loading !== version) return;
    this.#loading = undefined;
    setTimeout(() => this.#closed || (this.#spare ??= this.#start()), WARM_DELAY_MS);
    if (loaded.type === 'failed') return this.#fail(loaded.problems);

    const { port, pagePort, summary } = loaded;
    const [previous, since] = [this.serving, Date.now()];
    this.serving = { version, id: `${since}-${port}`, port, pagePort, summary, loadMs: performance.now() - started };
    this.problems = [];
    this.emit('loaded', this.serving);
    this.emit('status');
    previous?.version.retire(RETIRE_MS);
    void version.ended.then((problems) => {
      if (this.serving?.version !== version || this.#closed) return;
      this.serving = undefined;
      if (!this.loading) this.crash = { at: Date.now(), problems };
      this.#fail(problems);
      if (!this.loading && Date.now() - since > STEADY_MS) void this.#load();
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#loading = undefined;
    for (const version of this.#alive) {
      if (version === this.serving?.version) version.retire(CLOSE_MS);
      else version.kill();
    }
    await Promise.all(Array.from(this.#alive, ({ ended }) => ended));
  }

  kill(): void {
    for (const version of this.#alive) version.kill();
  }

  #fail(problems: Problem[]): void {
    this.problems = problems;
    this.emit('failed', problems);
    this.emit('status');
  }

  #start(): Version {
    const version = startVersion();
    this.#alive.add(version);
    void version.ended.then(() => {
      this.#alive.delete(version);
      if (this.#spare === version) this.#spare = undefined;
    });
    return version;
  }
}
