import type { McpAppOptions } from './api/options/options.js';
import type { McpApp } from './serve/contract.js';

/**
 * Makes an MCP server of classes. Without `catalog`, it reads the config file and then the source.
 *
 * @example
 * ```ts
 * const app = await createMcpApp({ services: [OrderService] });
 * await app.serveStdio();
 * ```
 */
export async function createMcpApp(options: McpAppOptions = {}): Promise<McpApp> {
  // Not imported above, so that code which only uses the decorators does not load the SDK.
  return (await import('./start-app.js')).startFromOptions(options);
}
