import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { fromProject, port } from './setting.js';

const tools = (await fromProject('peers/index.js')).map(({ name, description, input, output, run }) => ({
  name,
  config: { description, inputSchema: input, outputSchema: output },
  async handler(args) {
    const structuredContent = await run(args);
    return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent };
  },
}));

function createOrderServer() {
  const server = new McpServer({ name: 'orders', version: '1.0.0' });
  for (const { name, config, handler } of tools) server.registerTool(name, config, handler);
  return server;
}

if (port) {
  const { createServer } = await import('node:http');
  const { localhostHostValidation, localhostOriginValidation, toNodeHandler } =
    await import('@modelcontextprotocol/node');
  const [validHost, validOrigin] = [localhostHostValidation(), localhostOriginValidation()];
  const handler = toNodeHandler(createMcpHandler(createOrderServer));
  createServer((request, response) => {
    if (validHost(request, response) && validOrigin(request, response)) void handler(request, response);
  }).listen(port, '127.0.0.1');
} else {
  const { serveStdio } = await import('@modelcontextprotocol/server/stdio');
  serveStdio(createOrderServer);
}
