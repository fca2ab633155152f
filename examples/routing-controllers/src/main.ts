import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createMcpApp } from '@class2mcp/core';
import { createExpressApp, createKoaApp } from './app.js';

async function onExpress(): Promise<RequestListener> {
  const app = createExpressApp();
  const mcp = await createMcpApp({ routes: { app, prefix: '/api' } });
  app.use(mcp.nodeHandler);
  return app;
}

async function onKoa(): Promise<RequestListener> {
  const app = createKoaApp();
  const mcp = await createMcpApp({ routes: { app, prefix: '/api' } });
  const rest = app.callback();
  return (request, response) => mcp.nodeHandler(request, response, () => void rest(request, response));
}

async function main(): Promise<void> {
  const server = createServer(await (process.env.PLATFORM === 'koa' ? onKoa() : onExpress()));
  server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
    console.error(`http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`);
  });
}

void main();
