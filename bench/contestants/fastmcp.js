import { FastMCP } from 'fastmcp';
import { fromProject, port } from './setting.js';

const logger = Object.fromEntries(['debug', 'error', 'info', 'log', 'warn'].map((level) => [level, () => {}]));
const server = new FastMCP({ name: 'orders', version: '1.0.0', logger });
for (const { name, description, input, output, run } of await fromProject('peers/index.js')) {
  server.addTool({ name, description, parameters: input, outputSchema: output, execute: run });
}
// Sessions and JSON answers are its cheapest setting: with `stateless`, it builds a session for each request.
await server.start({ transportType: 'httpStream', httpStream: { host: '127.0.0.1', port, enableJsonResponse: true } });
