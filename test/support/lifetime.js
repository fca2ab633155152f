import { setTimeout as sleep } from 'node:timers/promises';

const cleanups = [];

/** Runs `cleanup` when the top-level `describe` block in progress ends. */
export const onCleanup = (cleanup) => cleanups.push(cleanup);

async function cleanUp() {
  for (const cleanup of cleanups.splice(0).toReversed()) await Promise.allSettled([(async () => cleanup())()]);
}

export const mochaHooks = {
  beforeAll() {
    for (const suite of this.test.parent.suites) suite.afterAll('clean up', cleanUp);
  },
  afterAll: cleanUp,
};

/** Waits for `condition` to give something truthy, and returns that. */
export async function until(condition, what, ms = 60_000) {
  for (const end = Date.now() + ms; Date.now() < end; await sleep(20)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${typeof what === 'function' ? what() : what}`);
}
