import type { AddressInfo } from 'node:net';
import { createMcpApp } from '@class2mcp/core';
import { app } from './app.js';

async function main(): Promise<void> {
  const mcp = await createMcpApp({ routes: { app, prefix: '/v1' } });
  app.use(mcp.nodeHandler);
  const server = app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
    console.error(`http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`);
  });
}

void main();
