import { createMcpApp, type McpApp } from '@class2mcp/core';
import { redisStore, redisTasks } from '@class2mcp/redis';
import catalog from './catalog.js';
import { JOURNAL_URI, Ledger } from './ledger.js';

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}, or start the whole cluster with "npm start".`);
  return value;
}

const ledger = new Ledger(setting('NODE_NAME'), setting('JOURNAL'), () => app.resourceUpdated(JOURNAL_URI));

const app: McpApp = await createMcpApp({
  catalog,
  resolve: () => ledger,
  stateKey: setting('STATE_KEY'),
  store: redisStore(setting('REDIS_URL')),
  tasks: { queue: redisTasks(setting('REDIS_URL')) },
  trustProxy: 1,
  limits: { rate: { calls: Number(setting('CALLS_PER_MINUTE')), perMs: 60_000 } },
});
const { url } = await app.listen({ port: Number(setting('PORT')) });
process.once('SIGTERM', () => void app.close());
console.error(`Listening on ${url}`);
