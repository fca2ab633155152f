import { Worker } from 'node:worker_threads';

// In a thread of its own, because the compiler's calls block this one.
const SPINNER = String.raw`
const { writeSync } = require('node:fs');
const { state, label } = require('node:worker_threads').workerData;
const [DONE, SHOWN] = [0, 1];
for (let turn = 0; Atomics.wait(state, DONE, 0, turn ? 120 : 1000) === 'timed-out'; turn++) {
  Atomics.store(state, SHOWN, 1);
  if (Atomics.load(state, DONE) === 0) writeSync(2, '\x1b[K' + '|/-\\'[turn % 4] + ' ' + label + '\r');
}`;

/** Shows `label` on a terminal while `work` takes longer than a second. */
export async function withProgress<T>(label: string, work: () => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return work();
  const state = new Int32Array(new SharedArrayBuffer(8));
  new Worker(SPINNER, { eval: true, execArgv: [], workerData: { state, label } }).on('error', () => {}).unref();
  try {
    return await work();
  } finally {
    Atomics.store(state, 0, 1);
    Atomics.notify(state, 0);
    if (Atomics.load(state, 1)) process.stderr.write('\r\u001b[K');
  }
}
