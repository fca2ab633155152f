import { type ChildProcess, execFile, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const WINDOWS = process.platform === 'win32';
const AFTER_EOF_MS = 500;
const AFTER_SIGTERM_MS = 1500;
const POLL_MS = 10;
const HAS_PROC = existsSync(`/proc/self/task/${process.pid}/children`);

/** A child leads a process group of its own, so that one signal reaches all that `npx` or a shell starts. */
export const OWN_GROUP = !WINDOWS;

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

function childrenInProc(pid: number): number[] {
  try {
    const lists = readdirSync(`/proc/${pid}/task`).map((task) => readFileSync(`/proc/${pid}/task/${task}/children`));
    return lists.join(' ').split(' ').filter(Boolean).map(Number);
  } catch {
    return [];
  }
}

/** Some leave the group, as a browser under Puppeteer does, and can be found only while their parent lives. */
async function descendantsOf(root: number): Promise<number[]> {
  let childrenOf = childrenInProc;
  if (!HAS_PROC) {
    const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=']).catch(() => ({ stdout: '' }));
    const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
    childrenOf = (pid) => rows.filter(([, parent]) => parent === pid).map(([child]) => child!);
  }
  const found = new Set(childrenOf(root));
  for (const pid of found) for (const child of childrenOf(pid)) found.add(child);
  return [...found];
}

function isRunning(pid: number): boolean {
  if (!HAS_PROC) return signal(pid, 0);
  try {
    // Where nothing reaps orphans, as in many containers, a dead one stays in the table.
    return !/\) [ZX] [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

async function waitFor(condition: () => boolean, ms: number): Promise<void> {
  for (const end = performance.now() + ms; !condition() && performance.now() < end;) await sleep(POLL_MS);
}

function killNow(pid: number): void {
  if (WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
  else signal(-pid, 'SIGKILL');
}

const running = new Set<number>();
const killAll = (): void => running.forEach(killNow);

/** Ends the tree if this process exits without having closed it. */
export function watchTree(pid: number): void {
  if (running.size === 0) process.on('exit', killAll);
  running.add(pid);
}

/** Closes the child's input, then sends SIGTERM, then SIGKILL, to it and to all that it started. */
export async function endTree(child: ChildProcess): Promise<void> {
  const { pid } = child;
  if (pid === undefined) return;
  const exited = (): boolean => child.exitCode !== null || child.signalCode !== null;
  const others = exited() || WINDOWS ? [] : await descendantsOf(pid);
  const allGone = (): boolean => exited() && !others.some(isRunning);
  child.stdin?.end();
  await waitFor(exited, AFTER_EOF_MS);
  if (WINDOWS) {
    if (!exited()) killNow(pid);
    await waitFor(exited, AFTER_SIGTERM_MS);
  } else {
    for (const name of ['SIGTERM', 'SIGKILL'] as const) {
      const reached = signal(-pid, name);
      for (const other of others.filter(isRunning)) signal(other, name);
      // The orphans of a child that crashed are not in `others`, so they get a moment unseen.
      if (reached && allGone()) await sleep(5 * POLL_MS);
      await waitFor(allGone, AFTER_SIGTERM_MS);
    }
  }
  running.delete(pid);
  if (running.size === 0) process.off('exit', killAll);
}
