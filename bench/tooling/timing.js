export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export const median = (times) => times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];

export const ms = (time) => `${time.toFixed(time < 10 ? 2 : 0)} ms`;
