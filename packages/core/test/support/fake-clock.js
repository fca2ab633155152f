import { mock } from 'node:test';

/**
 * Runs `work` with `setTimeout`, `Date` and `performance.now` under its control. `work` gets a function that lets that
 * many milliseconds pass, and then lets what they set off run.
 */
export async function withFakeClock(work) {
  const timers = new Set();
  const [realClear, start] = [clearTimeout, Date.now()];
  let now = 0;
  // Node's own mock of timers ignores `refresh`.
  mock.method(globalThis, 'setTimeout', (run, ms = 0) => {
    const timer = {
      run,
      unref: () => timer,
      refresh: () => (timers.add(Object.assign(timer, { at: now + ms })), timer),
    };
    return timer.refresh();
  });
  mock.method(globalThis, 'clearTimeout', (timer) => timers.delete(timer) || realClear(timer?.run ? undefined : timer));
  mock.method(performance, 'now', () => now);
  mock.method(Date, 'now', () => start + now);
  const turn = () => new Promise((resolve) => setImmediate(resolve));
  async function pass(ms) {
    const end = now + ms;
    for (await turn(); ; await turn()) {
      const [next] = [...timers].filter(({ at }) => at <= end).toSorted((a, b) => a.at - b.at);
      if (!next) break;
      timers.delete(next);
      now = next.at;
      next.run();
    }
    now = end;
  }
  try {
    return await work(pass);
  } finally {
    mock.restoreAll();
  }
}
