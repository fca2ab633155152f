import { existsSync, type FSWatcher, readdirSync, statSync, watch } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { messageOf, warn } from '@class2mcp/core/internal';

export interface Watcher {
  /** Watches the project files in a folder or under a glob, or one file of any kind. The paths are absolute. */
  add(this: void, paths: string[]): void;
  close(): void;
}

const SKIPPED_FOLDER = /^(?:\..*|node_modules|dist|coverage)$/;
// Not every JSON file: an application that keeps its data in one would restart on each call.
const PROJECT_FILE =
  /^(?:[^.].*\.(?:[cm]?[jt]s|[jt]sx)|package\.json|[jt]sconfig.*\.json|class2mcp\.config\..*(?:json|ya?ml)|application\.ya?ml|\.env(?:\.\w+)*)$/i;
/** Editors save in several steps, and formatters save again. */
const QUIET_MS = 25;

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/**
 * Calls `onChange` when a watched file is saved, added or removed. It watches folders, since a save may
 * replace the file; and one by one, since Node's recursive watch would take in node_modules on Linux.
 */
export function watchProject(onChange: () => void): Watcher {
  const watchers = new Map<string, FSWatcher>();
  const trees = new Set<string>();
  const used = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let warned = false;
  const changed = (): void => {
    clearTimeout(timer);
    timer = setTimeout(onChange, QUIET_MS);
  };

  function watchFolder(folder: string): boolean {
    if (watchers.has(folder)) return true;
    try {
      const watcher = watch(folder, (event, name) => (name ? onEvent(event, join(folder, name)) : changed()));
      watcher.on('error', () => forget(folder));
      watchers.set(folder, watcher);
      return true;
    } catch (error) {
      if (warned || !/^(?:ENOSPC|EMFILE)$/.test(`${(error as NodeJS.ErrnoException).code}`)) return false;
      warned = true;
      const fix = "Raise the system's limit on watches (fs.inotify.max_user_watches), or start in a smaller folder.";
      warn({ code: 'watch-failed', message: `Some saves will not be noticed: ${messageOf(error)}.`, fix });
      return false;
    }
  }

  /** The folders that hold a project file, at any depth. Only their coming and going is a change. */
  const holding = new Set<string>();
  const hold = (file: string): void => {
    for (let at = dirname(file); trees.has(at) && !holding.has(at); at = dirname(at)) holding.add(at);
  };

  function watchTree(folder: string): void {
    if (trees.has(folder) || !watchFolder(folder)) return;
    trees.add(folder);
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (entry.isDirectory() && !SKIPPED_FOLDER.test(entry.name)) watchTree(join(folder, entry.name));
        else if (PROJECT_FILE.test(entry.name)) hold(join(folder, entry.name));
      }
    } catch {
      forget(folder);
    }
  }

  function forget(folder: string): void {
    for (const [path, watcher] of watchers) {
      if (path !== folder && !path.startsWith(folder + sep)) continue;
      watcher.close();
      for (const known of [watchers, trees, holding]) known.delete(path);
    }
  }

  function onEvent(event: string, path: string): void {
    const [name, inTree] = [basename(path), trees.has(dirname(path))];
    if (used.has(path) || (inTree && PROJECT_FILE.test(name))) {
      hold(path);
      changed();
    }
    if (event !== 'rename' || !inTree || SKIPPED_FOLDER.test(name)) return;
    const held = holding.has(path);
    if (watchers.has(path)) forget(path);
    if (isFolder(path)) watchTree(path);
    if (held || holding.has(path)) changed();
  }

  const add = (paths: string[]): void => {
    for (const given of paths.filter((path) => !used.has(path))) {
      const path = existsSync(given) ? given : given.replace(/[\\/][^\\/]*[*?{[].*$/, '');
      if (isFolder(path)) watchTree(path);
      else if (watchFolder(dirname(path))) used.add(path);
    }
  };
  const close = (): void => {
    clearTimeout(timer);
    for (const watcher of watchers.values()) watcher.close();
  };
  return { add, close };
}
