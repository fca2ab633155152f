import type { IncomingMessage } from 'node:http';

/** What frameworks add to a request. */
export type HostRequest = IncomingMessage & { originalUrl?: string; body?: unknown };

export const MCP_PATH = '/mcp';

/** Without the query, and without a slash at the end. */
export function pathOf(url: string): string {
  const query = url.indexOf('?');
  const path = query === -1 ? url : url.slice(0, query);
  return path.length > 1 && path.endsWith('/') ? path.slice(0, -1) : path;
}

/** Whether a request to the host is for the endpoint: `/mcp` below the mount point, or a mount point that ends so. */
export function isMountedEndpoint({
  url = '/',
  originalUrl = url,
  route,
}: HostRequest & { route?: { path?: unknown } }): boolean {
  const [below, whole] = [pathOf(url), pathOf(originalUrl)];
  if (below === MCP_PATH || whole === MCP_PATH) return true;
  return whole.endsWith(MCP_PATH) && (below === '/' || route?.path === below);
}
