import { createMcpApp } from '@class2mcp/core';
import { createApp } from './app.js';

async function main(): Promise<void> {
  const app = await createApp();
  const mcp = await createMcpApp({
    routes: { app },
    resolve: (provider) => app.get(provider),
  });
  app.use(mcp.nodeHandler);
  await app.listen(process.env.PORT ?? 3000, '127.0.0.1');
  console.error(`${await app.getUrl()}/mcp`);
}

void main();
