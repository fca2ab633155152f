import { createMcpApp } from '@class2mcp/core';
import { fromProject, options, port } from './setting.js';

const app = await createMcpApp({ catalog: await fromProject('dist/catalog.js'), ...options });
await (port ? app.listen({ port }) : app.serveStdio());
