import type { Client } from '@modelcontextprotocol/client';
import type { McpAppOptions } from '../api/options/options.js';
import { createMcpApp } from '../create-app.js';
import { ProjectError } from '../api/errors/problem.js';
import type { ServedApp } from '../serve/contract.js';

/**
 * Starts an application, and returns an SDK client that is wired to it in memory. Closing the client closes both.
 *
 * @example
 * ```ts
 * const client = await connect({ services: [OrderService] });
 * await client.callTool({ name: 'order_list', arguments: { customerId: 'c1' } });
 * await client.close();
 * ```
 */
export async function connect(options: McpAppOptions = {}): Promise<Client> {
  const sdk = await import('@modelcontextprotocol/client').catch((cause: unknown) => {
    const fix = 'Add @modelcontextprotocol/client to the dev dependencies.';
    throw new ProjectError({ code: 'no-client-sdk', message: 'connect() needs the MCP client SDK.', fix }, { cause });
  });
  const app = (await createMcpApp(options)) as ServedApp;
  const client = new sdk.Client({ name: 'class2mcp-testing', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  await client.connect(app.connect());
  const closeClient = client.close.bind(client);
  client.close = async () => {
    await closeClient();
    await app.close();
  };
  return client;
}
