// `routes.entry`: runs the application's own entry file, and finds the application that it starts.
import Module from 'node:module';
import { resolve } from 'node:path';
import { statSync } from 'node:fs';
import { ProjectError, warn } from '../api/errors/problem.js';
import type { McpAppOptions } from '../api/options/options.js';
import { addHiddenRoutes } from '../call/routes/hidden-routes.js';
import { invalidRoutes } from '../call/routes/check-options.js';
import { hostsOf, type HostStack } from '../call/routes/hosts.js';
import type { OpenCatalog } from '../catalog/catalog.js';
import { loadRuntimes } from '../catalog/runtimes.js';
import type { McpApp } from '../serve/contract.js';
import { ambiguous, type Candidate, countEntries, describePorts, portOf, wrongPort } from './choose-server.js';
import { startEntryProcess } from './entry-process.js';
import { isSignalHeld } from './held-signals.js';
import { checkExposure, createMount } from './mount.js';

/** How long another server is waited for when none is seen to have the routes: briefly if its framework is known. */
const SETTLE_MS = { known: 2000, unknown: 8000 };

/** An entry that has got as far as making its application. Its classes may now be imported. */
export interface RunningEntry {
  /** Waits for the application that has the catalog's routes to listen. */
  application(catalog: OpenCatalog): Promise<EntryApplication>;
  /** For a start that has failed elsewhere. */
  abandon(): void;
}

export interface EntryApplication {
  /** What `routes.app` would be. */
  app: object;
  /** With `routes.mount`, begins to answer on the application's port. Says what is running. */
  serve(mcp: McpApp): void;
  close(): Promise<void>;
}

let isStarting = false;

function mainOf(file: string, runMain: (file: string) => unknown): () => unknown {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    const fix = 'Give `routes.entry` the file that starts the application, such as src/main.ts.';
    throw new ProjectError({ code: 'entry-not-found', location: { file }, message: 'There is no such file.', fix });
  }
  return () => {
    // Our own command line would mean nothing to it, or the wrong thing.
    process.argv.splice(1, Infinity, file);
    return runMain(file);
  };
}

/** `runMain` runs a file as the main module. By default Node does, which needs JavaScript. */
export async function runEntry(
  options: McpAppOptions,
  runMain: (file: string) => unknown = (file) => Module.runMain(file),
): Promise<RunningEntry> {
  const { entry, port, mount: opensPorts = false } = options.routes!;
  if (isStarting) {
    throw invalidRoutes(
      'The application in `routes.entry` calls createMcpApp, which would run that entry again.',
      'There, pass `routes: { app }`; or take the call out, since `class2mcp serve --mount` does the same.',
    );
  }
  const file = typeof entry === 'string' ? resolve(entry) : undefined;
  const run = file ? mainOf(file, runMain) : (entry as () => unknown);
  const mount = opensPorts ? createMount() : undefined;
  let onLateServer: ((candidate: Candidate) => void) | undefined;
  isStarting = true;
  const running = startEntryProcess(run, {
    file,
    opensPorts,
    onServer(server, candidate) {
      mount?.watch(server);
      onLateServer?.(candidate);
    },
  });
  const stop = (): void => {
    isStarting = false;
    running.stop();
  };
  const abandon = (): void => {
    stop();
    mount?.open();
  };
  const wait: typeof running.until = (find) =>
    running.until(find).catch((error: unknown) => {
      abandon();
      throw error;
    });

  const onPort = (quietMs: number): Candidate | undefined => {
    const { candidates } = running;
    const found = candidates.find(({ servers }) => servers.some((server) => portOf(server) === port));
    if (!found && quietMs === Infinity && candidates.length > 0) throw wrongPort(port!, [...candidates]);
    return found;
  };
  const isSettled = (quietMs: number): boolean =>
    running.candidates.length > 0 &&
    quietMs > SETTLE_MS[running.candidates.some(({ isKnown }) => isKnown) ? 'known' : 'unknown'];

  await wait((quietMs) => {
    if (running.paused.length > 0) return true;
    if (port !== undefined) return onPort(quietMs);
    return running.candidates.some(({ isKnown }) => isKnown) || isSettled(quietMs) || undefined;
  });

  async function application(catalog: OpenCatalog): Promise<EntryApplication> {
    const runtimes = await loadRuntimes(catalog, { frameworks: true });
    const stackOf = (app: object): HostStack => hostsOf(app, runtimes)!;
    const countOf = ({ app }: Candidate): number => countEntries(catalog, stackOf(app));
    // A failure is reported when the registry asks for the same routes.
    running.resume(async (app) => {
      await addHiddenRoutes(catalog, options, stackOf(app));
    });

    const chosen = await wait((quietMs) => {
      if (port !== undefined) return onPort(quietMs);
      const candidates = running.candidates;
      const counts = candidates.map(countOf);
      const most = Math.max(0, ...counts);
      if (most === 0 && !isSettled(quietMs)) return undefined;
      const best = candidates.filter((_, index) => counts[index] === most);
      if (best.length > 1) throw ambiguous(best);
      return best[0];
    });
    stop();

    onLateServer = (late) => {
      if (port !== undefined || late === chosen || countOf(late) <= countOf(chosen)) return;
      warn({
        code: 'entry-wrong-server',
        message: `Calls go to the entry's server on ${describePorts(chosen)}, but a later one, on ${describePorts(late)}, has the routes.`,
        fix: 'Set `routes.port` to the port that the application asks for.',
      });
    };

    return {
      app: chosen.app,
      serve(mcp) {
        if (!mount) {
          const note =
            'The application runs in this process with no port open. Its scheduled jobs and queue workers run here too.';
          return void process.stderr.write(`${note}\n`);
        }
        const address = checkExposure(
          chosen.servers.map(({ server }) => server),
          options,
        );
        mount.open(mcp, (server) => chosen.servers.some((each) => each.server === server));
        process.stderr.write(`Serving MCP at ${address}\n`);
      },
      async close() {
        mount?.open();
        // On a signal the application does what it always does: its own listeners get the signal next.
        if (isSignalHeld()) return;
        await stackOf(chosen.app).close();
        for (const { server } of running.candidates.flatMap(({ servers }) => servers))
          if (server.listening) server.close();
      },
    };
  }
  return { application, abandon };
}
