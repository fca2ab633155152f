// Runs the entry, and keeps track of what it has done so far.
import type { Server } from 'node:http';
import { noteEntry } from '../api/under-entry.js';
import { WATCHERS } from '../integrations/watchers.js';
import type { Candidate } from './choose-server.js';
import { watchFailures } from './failures.js';
import { watchServers } from './servers.js';

const POLL_MS = 100;
const NOTICE_MS = 10_000;
/** A client would have given up by then. A deployment may have migrations to run first. */
const LIMIT_MS = { held: 60_000, mounted: 600_000 };

export interface EntryProcess {
  /** The applications that have asked to listen. */
  readonly candidates: readonly Candidate[];
  /** The applications whose start is waiting for `resume`. */
  readonly paused: readonly object[];
  /** Lets them start once `prepare` has run for each. The same goes for any later one. */
  resume(prepare: (app: object) => Promise<void>): void;
  /**
   * Asks `find` whenever something may have changed, until it answers or the entry fails. `quietMs` is the time since
   * the last server asked to listen, and is infinite once the entry has nothing left to do.
   */
  until<T>(find: (quietMs: number) => T | undefined): Promise<T>;
  /** Ends the watch over the start. */
  stop(): void;
}

export interface EntryProcessOptions {
  file: string | undefined;
  opensPorts: boolean;
  onServer(this: void, server: Server, candidate: Candidate): void;
}

export function startEntryProcess(
  run: () => unknown,
  { file, opensPorts, onServer }: EntryProcessOptions,
): EntryProcess {
  noteEntry();
  const candidates: Candidate[] = [];
  const paused: object[] = [];
  let wake = (): void => {};
  let lastListen = Date.now();
  let isIdle = false;
  let hasNoticed = false;

  let resume!: EntryProcess['resume'];
  const resumed = new Promise<Parameters<typeof resume>[0]>((resolve) => (resume = resolve));
  const watches = WATCHERS.map((watcher) =>
    watcher(async (app) => {
      paused.push(app);
      wake();
      await (
        await resumed
      )(app);
    }),
  );
  const failures = watchFailures(file, () => wake());
  const servers = watchServers(opensPorts, (found) => {
    const known = watches.map((watch) => watch.applicationOf(found)).find(Boolean);
    let candidate = candidates.find(({ app, servers: [first] }) =>
      known ? app === known : found.listener !== undefined && first!.listener === found.listener,
    );
    if (!candidate) candidates.push((candidate = { app: known ?? found.server, isKnown: !!known, servers: [] }));
    candidate.servers.push(found);
    lastListen = Date.now();
    onServer(found.server, candidate);
    found.server.once('listening', () => wake());
  });
  const onIdle = (): void => {
    isIdle = true;
    wake();
  };
  process.on('beforeExit', onIdle);
  // The module is never awaited: its top level may wait for ever, once it listens.
  servers.run(async () => run()).catch(failures.threw);

  const listening = (): Candidate[] => candidates.filter((each) => each.servers.some(({ server }) => server.listening));
  return {
    get candidates() {
      return listening();
    },
    paused,
    resume,
    async until(find) {
      const since = Date.now();
      const limit = LIMIT_MS[opensPorts ? 'mounted' : 'held'];
      const poll = setInterval(() => wake(), POLL_MS).unref();
      isIdle = false;
      // Node only tells of an empty event loop again once something has run in it.
      setImmediate(() => {});
      try {
        for (;;) {
          const woken = new Promise<void>((resolve) => (wake = resolve));
          if (failures.error) throw failures.error;
          const waited = Date.now() - since;
          const isOver = isIdle || waited > limit;
          const found = find(isOver ? Infinity : Date.now() - lastListen);
          if (found !== undefined) return found;
          if (isOver && isIdle) failures.ended();
          else if (isOver) failures.timedOut(limit);
          else if (waited > NOTICE_MS && !hasNoticed) {
            hasNoticed = true;
            process.stderr.write('Still waiting for the application in routes.entry to listen.\n');
          }
          await woken;
        }
      } finally {
        clearInterval(poll);
      }
    },
    stop() {
      process.off('beforeExit', onIdle);
      failures.stop();
      servers.started();
      for (const watch of watches) watch.stop?.();
    },
  };
}
