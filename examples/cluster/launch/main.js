import { createInterface } from 'node:readline';
import { createCluster } from './cluster.js';

const log = (name, text) => process.stderr.write(text.replaceAll(/^(?=.)/gm, `${name.padEnd(5)} | `));
const cluster = await createCluster({ port: Number(process.env.PORT ?? 8080), log });

let steps = Promise.resolve();

/** One step at a time, so that a stop never overtakes a start and leaves its program running. */
function next(step) {
  steps = steps.then(step).catch(async (error) => {
    console.error(error.message);
    await cluster.stop();
    process.exit(1);
  });
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => next(() => cluster.stop().then(() => process.exit(0))));
}

next(async () => {
  await cluster.start();
  console.log(`Serving ${cluster.url}\nPress Enter for a rolling restart, or Ctrl+C to stop.`);
  createInterface({ input: process.stdin }).on('line', () =>
    next(() => cluster.restartNodes().then(() => console.log('Restarted all three nodes.'))),
  );
});
