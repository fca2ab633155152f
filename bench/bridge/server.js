// A 2025 server with as little work of its own as can be: `node server.js TOOLS [START_MS | http]`.
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const [count, mode = '0'] = process.argv.slice(2);
const tools = Array.from({ length: Number(count) }, (_, n) => ({
  name: `tool_${n}`,
  description: 'Finds orders.',
  inputSchema: {
    type: 'object',
    properties: {
      customer: { type: 'string', minLength: 1, description: `A customer of shop ${process.pid}, desk ${n}.` },
      status: { type: 'string', enum: ['open', 'paid'] },
      limit: { type: 'integer', minimum: 1, maximum: 100 },
      tags: { type: 'array', items: { type: 'string' } },
    },
    required: ['customer'],
  },
}));
const serverInfo = { name: 'bench', version: '1' };

function answer({ id, method, params }) {
  if (params?.arguments?.customer === 'crash') process.exit(1);
  const result = {
    initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo },
    ping: {},
    'tools/list': { tools },
    'tools/call': { content: [{ type: 'text', text: JSON.stringify(params?.arguments) }] },
  }[method];
  return JSON.stringify({
    jsonrpc: '2.0',
    id,
    ...(result ? { result } : { error: { code: -32601, message: method } }),
  });
}

if (mode === 'http') {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = JSON.parse(Buffer.concat(await request.toArray()));
    if (message.id === undefined) return response.writeHead(202).end();
    return response.writeHead(200, { 'content-type': 'application/json' }).end(answer(message));
  }).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
  process.stdin.resume().on('end', () => process.exit());
} else {
  if (mode !== '0') await sleep(Number(mode));
  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.id !== undefined) console.log(answer(message));
  }
}
