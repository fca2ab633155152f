import { existsSync, type Stats } from 'node:fs';
import { basename, resolve } from 'node:path';
import { messageOf, warn } from '@class2mcp/core/internal';
import { watch } from 'chokidar';

export interface Watcher {
  /** Watches the project files in a folder or under a glob, or one file of any kind. The paths are absolute. */
  add(this: void, paths: string[]): void;
  /** Resolves once the paths that it began with are watched. */
  ready: Promise<void>;
  close(): void;
}

const SKIPPED_FOLDER = /^(?:\..*|node_modules|dist|coverage)$/;
// Not every JSON file: an application that keeps its data in one would restart on each call.
const PROJECT_FILE =
  /^(?:[^.].*\.(?:[cm]?[jt]s|[jt]sx)|package\.json|[jt]sconfig.*\.json|class2mcp\.config\..*(?:json|ya?ml)|application\.ya?ml|\.env(?:\.\w+)*)$/i;
/** Editors save in several steps, and formatters save again. */
const QUIET_MS = 25;

const withoutGlob = (path: string): string => (existsSync(path) ? path : path.replace(/[\\/][^\\/]*[*?{[].*$/, ''));

/** Calls `onChange` when a watched file is saved, added or removed. */
export function watchProject(first: string[], onChange: () => void): Watcher {
  /** What was asked for by name. It is watched whatever it is called, and wherever it is. */
  const named = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let warned = false;

  function isIgnored(path: string, stats?: Stats): boolean {
    if (!stats || named.has(resolve(path))) return false;
    return stats.isDirectory() ? SKIPPED_FOLDER.test(basename(path)) : !PROJECT_FILE.test(basename(path));
  }

  const watcher = watch([], {
    ignored: isIgnored,
    ignoreInitial: true,
    ignorePermissionErrors: true,
    followSymlinks: false,
    atomic: false,
  });
  watcher.on('all', (event) => {
    if (event === 'addDir' || event === 'unlinkDir') return;
    clearTimeout(timer);
    timer = setTimeout(onChange, QUIET_MS);
  });
  watcher.on('error', (error) => {
    if (warned) return;
    warned = true;
    const fix = "Raise the system's limit on watches (fs.inotify.max_user_watches), or start in a smaller folder.";
    warn({ code: 'watch-failed', message: `Some saves will not be noticed: ${messageOf(error)}.`, fix });
  });

  const add = (paths: string[]): void => {
    const fresh = [...new Set(paths.map(withoutGlob))].filter((path) => !named.has(path));
    for (const path of fresh) named.add(path);
    if (!watcher.closed) watcher.add(fresh);
  };
  const close = (): void => {
    clearTimeout(timer);
    void watcher.close();
  };
  const ready = new Promise<void>((done) => watcher.once('ready', done));
  add(first);
  return { add, ready, close };
}
