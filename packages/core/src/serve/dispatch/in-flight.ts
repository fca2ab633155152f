/** The work that a shutdown has to wait for. */
export interface InFlight {
  track<T>(work: Promise<T>): Promise<T>;
  /** Resolves when all that is running now has ended, whatever starts meanwhile. */
  finished(): Promise<void>;
}

/** Counts its work, since a long-lived `Set` would carry each call's objects into the old generation of the heap. */
function createBatch(): { add(work: Promise<unknown>): void; close(): Promise<void> } {
  let running = 0;
  let onIdle: (() => void) | undefined;
  const end = (): void => {
    if (--running === 0) onIdle?.();
  };
  return {
    add(work) {
      running++;
      work.then(end, end);
    },
    close: () => new Promise((resolve) => (running === 0 ? resolve() : (onIdle = resolve))),
  };
}

export function createInFlight(): InFlight {
  let batch = createBatch();
  let earlier: Promise<unknown> | undefined;
  return {
    track(work) {
      batch.add(work);
      return work;
    },
    async finished() {
      earlier = Promise.all([earlier, batch.close()]);
      batch = createBatch();
      await earlier;
    },
  };
}
