import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onCleanup } from './lifetime.js';

export const MODERN = '2026-07-28';
export const LEGACY = '2025-11-25';
export const ERAS = [MODERN, LEGACY];

export const text = (result) => result.content.map((block) => block.text ?? '').join('\n');
export const byName = (entries) => Object.fromEntries(entries.map((entry) => [entry.name, entry]));
export const names = (entries) => entries.map((entry) => entry.name).toSorted((a, b) => (a < b ? -1 : 1));

/** Connects the official client. `handlers` answers the server's requests, by method. */
export async function connectClient(transport, { era = MODERN, capabilities = {}, handlers = {} } = {}) {
  const versionNegotiation = { mode: era === MODERN ? { pin: era } : 'legacy' };
  const client = new Client({ name: 'tests', version: '1.0.0' }, { versionNegotiation, capabilities });
  for (const [method, handler] of Object.entries(handlers)) client.setRequestHandler(method, handler);
  onCleanup(() => client.close());
  await client.connect(transport);
  const { tools } = client.getServerCapabilities().tools ? await client.listTools() : { tools: [] };
  const call = (name, args = {}, options) => client.callTool({ name, arguments: args }, options);
  return { client, tools: byName(tools), call };
}

export const connectHttp = (url, { headers, ...options } = {}) =>
  connectClient(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }), options);

// Given its own class, the client starts the server twice to negotiate.
class SingleStart extends StdioClientTransport {}

export async function connectStdio(server, options) {
  const transport = new SingleStart({ ...server, stderr: 'pipe' });
  let log = '';
  transport.stderr.on('data', (chunk) => (log += chunk));
  const session = await connectClient(transport, options).catch((cause) => {
    throw new Error(`${cause.message}\n${log}`, { cause });
  });
  return { ...session, stderr: () => log };
}
