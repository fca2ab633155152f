// An HTTP server in the test's own process, which answers as the test says.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { LEGACY, MODERN } from '../support/clients.js';
import { onCleanup } from '../support/lifetime.js';

export const said = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

/**
 * `list` and `call` get the params and `{ id, headers, response }`. They give a result, `{ error }`, or nothing if they
 * write the response themselves. `first` sees each request before that, and gives `true` if it has answered it.
 */
export async function scripted({ era = MODERN, list, call = (params) => said(params.arguments), first }) {
  const capabilities = { tools: {} };
  const methods = {
    'tools/list': list,
    'tools/call': call,
    ...(era === MODERN
      ? { 'server/discover': () => ({ supportedVersions: [MODERN], capabilities }) }
      : { initialize: () => ({ protocolVersion: era, capabilities, serverInfo: { name: 'scripted', version: '1' } }) }),
  };
  const server = createServer(async (request, response) => {
    const body = String(Buffer.concat(await request.toArray()));
    if (await first?.(request, response, body)) return;
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const { id, method, params = {} } = JSON.parse(body);
    if (id === undefined) return void response.writeHead(202).end();
    const answer = methods[method] ?? (() => ({ error: { code: -32601, message: 'Method not found' } }));
    const given = await answer(params, { id, headers: request.headers, response });
    if (!given) return;
    const { error, ...result } = given;
    const usual = era === MODERN && { resultType: 'complete', ttlMs: 600_000, cacheScope: 'private' };
    response.writeHead(error && era !== LEGACY ? 400 : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ jsonrpc: '2.0', id, ...(error ? { error } : { result: { ...usual, ...result } }) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/mcp` };
}
