// A Nest application that answers both REST and, through the same route, MCP.
import 'reflect-metadata';
import { pathToFileURL } from 'node:url';
import { createMcpApp } from '@class2mcp/core';
import { NestFactory } from '@nestjs/core';
import { fromProject, port } from './setting.js';

const { OrdersModule } = await import(pathToFileURL(`${process.argv[2]}/dist/orders.controller.js`).href);
const app = await NestFactory.create(OrdersModule, { logger: false });
const mcp = await createMcpApp({ catalog: await fromProject('dist/catalog.js'), routes: { app } });
app.use(mcp.nodeHandler);
await app.listen(port, '127.0.0.1');
