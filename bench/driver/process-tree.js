import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { megabytes } from './rounds.js';

const SAMPLE_MS = 20;

function fromProc(path) {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    // The process has ended, or this is not Linux.
    return '';
  }
}

function notePeaks(pid, peaks) {
  const [, kibibytes] = /^VmHWM:\s*(\d+)/m.exec(fromProc(`${pid}/status`)) ?? [];
  if (kibibytes) peaks.set(pid, kibibytes * 1024);
  for (const child of fromProc(`${pid}/task/${pid}/children`).match(/\d+/g) ?? []) notePeaks(child, peaks);
}

/** Runs Node to its end. `memory` is the sum of its peak and its children's, such as the compiler's; 0 off Linux. */
export async function runNode(args, cwd) {
  const started = performance.now();
  const child = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr] = [child.stdout.toArray(), child.stderr.toArray()];
  const peaks = new Map();
  const sampling = setInterval(notePeaks, SAMPLE_MS, child.pid, peaks);
  const [code] = await once(child, 'close');
  const wall = (performance.now() - started) * 1000;
  clearInterval(sampling);
  const output = Buffer.concat(await stdout).toString();
  if (code !== 0)
    throw new Error(`${args.join(' ')} failed in ${cwd}:\n${output}${Buffer.concat(await stderr).toString()}`);
  const memory = megabytes([...peaks.values()].reduce((sum, peak) => sum + peak, 0));
  return { output, wall, memory, children: Math.max(0, peaks.size - 1) };
}
