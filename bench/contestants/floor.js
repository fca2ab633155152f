// The least that gives the same answers: it parses, runs the tool and serialises, and checks nothing.
import { createServer } from 'node:http';
import { z } from 'zod';
import { fromProject, port } from './setting.js';

const tools = await fromProject('peers/index.js');
const byName = new Map(tools.map((tool) => [tool.name, tool]));
const list = tools.map(({ name, description, input, output }) => ({
  name,
  description,
  inputSchema: z.toJSONSchema(input),
  outputSchema: z.toJSONSchema(output),
}));

async function answer(text) {
  const { id, method, params } = JSON.parse(text);
  if (method === 'tools/list') return JSON.stringify({ jsonrpc: '2.0', id, result: { tools: list } });
  const structuredContent = await byName.get(params.name).run(params.arguments);
  const content = [{ type: 'text', text: JSON.stringify(structuredContent) }];
  return JSON.stringify({ jsonrpc: '2.0', id, result: { content, structuredContent } });
}

createServer((request, response) => {
  let text = '';
  request.on('data', (chunk) => (text += chunk));
  request.on('end', async () => {
    const body = await answer(text);
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) });
    response.end(body);
  });
}).listen(port, '127.0.0.1');
