import { createMcpApp } from '@class2mcp/core';
import { fromProject, port } from './setting.js';

const app = await createMcpApp({ catalog: await fromProject('dist/catalog.js') });
await (port ? app.listen({ port }) : app.serveStdio());
