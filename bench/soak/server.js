import { setTimeout as sleep } from 'node:timers/promises';
import { createMcpApp } from '@class2mcp/core';
import { tally } from './dist/service.js';
import catalog from './dist/tmp/catalog.js';

// The time limit is out of the way, so that only a cancellation can end a call that waits.
const limits = { rate: { calls: 1e9, perMs: 1000 }, timeoutMs: 3_600_000 };
const app = await createMcpApp({ catalog, limits, trustProxy: 1, strayErrors: 'log' });

process.on('message', async () => {
  // Finalisers run between collections, and free more for the next.
  for (let round = 0; round < 5; round++) {
    await sleep(200);
    globalThis.gc();
  }
  process.send({ heap: process.memoryUsage().heapUsed, tally });
});
process.on('disconnect', () => process.exit());
process.send(await app.listen({ port: 0 }));
