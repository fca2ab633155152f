/** The work that a shutdown has to wait for. */
export interface InFlight {
  track<T>(work: Promise<T>): Promise<T>;
  /** Resolves when all that is running now has ended, whatever starts meanwhile. */
  finished(): Promise<void>;
}

export function createInFlight(): InFlight {
  const running = new Set<Promise<unknown>>();
  return {
    track(work) {
      const forget = (): boolean => running.delete(work);
      running.add(work);
      work.then(forget, forget);
      return work;
    },
    finished: async () => void (await Promise.allSettled(running)),
  };
}
