// What one piece of work has taken from the budget, and the accounts that it is counted in.

/** After its caller has gone, a method that ignores its signal is counted for this long at most. */
const LINGER_MS = 60_000;

/** An amount of the budget. */
export interface Cost {
  calls: number;
  bytes: number;
}

/** What may be given up to make room. Slow transfers go before what is kept for later. */
export type Droppable = 'transfer' | 'kept';

/** What is held by one caller, or by all of them. */
export class Account implements Cost {
  calls = 0;
  bytes = 0;
  holds = 0;
  /** Requests that wait for room. */
  waiting = 0;
  /** Goes up whenever a part of a long body arrives, or a request that has waited is let in. */
  progress = 0;
  /** The oldest comes first. Made on first use, since most accounts last for one quick call. */
  droppable: Record<Droppable, Set<Hold>> | undefined;

  constructor(
    readonly id: string,
    readonly max: Cost,
  ) {}

  /** How much would have to be freed for `cost` to fit. A part that is 0 or less fits. */
  shortOf({ calls, bytes }: Cost): Cost {
    return { calls: calls && this.calls + calls - this.max.calls, bytes: bytes && this.bytes + bytes - this.max.bytes };
  }

  fits({ calls, bytes }: Cost): boolean {
    return (!calls || this.calls + calls <= this.max.calls) && (!bytes || this.bytes + bytes <= this.max.bytes);
  }
}

/** What a hold needs of its budget. */
export interface Ledger {
  readonly total: Account;
  /** Drops the oldest other holds, until this one's account and the total are within their limits. */
  settle(hold: Hold): void;
  /** Told each time that a hold has given something back. */
  freed(hold: Hold): void;
}

export class Hold implements Cost {
  calls = 0;
  bytes = 0;
  /** When it became droppable. */
  since = 0;
  /** It has been released, and no method lingers on it. */
  isOver = false;
  readonly #ledger: Ledger;
  #onDrop: (() => void) | undefined;
  #isReleased = false;
  #lingering = 0;
  #lingeringBytes = 0;

  constructor(
    ledger: Ledger,
    readonly account: Account,
  ) {
    this.#ledger = ledger;
    account.holds++;
  }

  /** Counts more, with no check. The budget calls it once it has found the room. */
  add(calls: number, bytes: number): void {
    const { account } = this;
    const { total } = this.#ledger;
    this.calls += calls;
    this.bytes += bytes;
    account.calls += calls;
    account.bytes += bytes;
    total.calls += calls;
    total.bytes += bytes;
  }

  /**
   * Counts memory that is in use already, and so cannot be refused. If the limit had been passed before, older holds
   * are dropped first. So a limit is passed by one answer at most.
   */
  resize(bytes: number): void {
    if (this.#isReleased) return;
    const more = bytes - this.bytes;
    if (more > 0) this.#ledger.settle(this);
    this.add(0, more);
    if (more < 0) this.#ledger.freed(this);
  }

  /** Lets the budget release this hold when it needs the room, and call `onDrop` then. To call it again renews it. */
  allowDrop(kind: Droppable, onDrop: () => void): void {
    if (this.#isReleased) return;
    this.forbidDrop();
    this.#onDrop = onDrop;
    this.since = performance.now();
    for (const account of [this.account, this.#ledger.total]) {
      (account.droppable ??= { transfer: new Set(), kept: new Set() })[kind].add(this);
    }
  }

  forbidDrop(): void {
    if (!this.#onDrop) return;
    this.#onDrop = undefined;
    for (const { droppable } of [this.account, this.#ledger.total]) {
      if (!droppable!.transfer.delete(this)) droppable!.kept.delete(this);
    }
  }

  drop(): void {
    const onDrop = this.#onDrop;
    this.release();
    onDrop?.();
  }

  /** Goes on counting these bytes until `running` settles: a method holds its arguments even if its caller has gone. */
  lingerFor(running: Promise<unknown>): void {
    if (this.isOver) return;
    if (this.#lingering++ === 0) this.#lingeringBytes = this.bytes;
    let timer: NodeJS.Timeout | undefined;
    const end = (): void => {
      if (!timer) return;
      clearTimeout(timer);
      timer = undefined;
      if (--this.#lingering === 0 && this.#isReleased) this.#giveBack();
    };
    timer = setTimeout(end, LINGER_MS).unref();
    running.then(end, end);
  }

  /** A second call does nothing. */
  release(): void {
    if (this.#isReleased) return;
    this.#isReleased = true;
    this.forbidDrop();
    this.#giveBack();
  }

  #giveBack(): void {
    this.isOver = this.#lingering === 0;
    if (this.isOver) this.account.holds--;
    this.add(-this.calls, (this.isOver ? 0 : this.#lingeringBytes) - this.bytes);
    this.#ledger.freed(this);
  }
}
