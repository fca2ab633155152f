import {
  createMcpHandler,
  type McpHttpHandler,
  McpServer,
  Server,
  type StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import type { JsonSchema } from '../../api/json.js';
import type { Era } from '../../call/registry.js';
import type { Origin } from '../dispatch/exchange.js';
import { installHandlers, type OriginOf, serverArguments, type ServerParts } from '../sdk-server.js';

/** What the endpoint knows of a request that it hands to the SDK. */
export interface Handover extends Origin {
  /** The tool that it calls. */
  tool?: string;
}

export const handovers = new WeakMap<Request, Handover>();

export const originOfRequest: OriginOf = ({ http }) => handovers.get(http!.req!)!;

const published = (schema: JsonSchema): StandardSchemaWithJSON => ({
  '~standard': {
    version: 1,
    vendor: 'class2mcp',
    validate: (value) => ({ value }),
    jsonSchema: { input: () => schema, output: () => schema },
  },
});

/** A 2025 client with no session has no stream on which to hear of a change, so it is promised none. */
function statelessParts(parts: ServerParts): ServerParts {
  const capabilities = { ...parts.capabilities };
  for (const list of ['tools', 'prompts', 'resources'] as const) {
    if (capabilities[list]) capabilities[list] = { listChanged: false };
  }
  return { ...parts, capabilities };
}

/** The SDK's own handler, which answers every stateless request that the fast path does not. */
export function createSdkHandler(modern: ServerParts): McpHttpHandler {
  const byEra = { modern, legacy: statelessParts(modern) };
  function serverFor({ era, requestInfo }: { era: Era; requestInfo?: Request }): Server | McpServer {
    const parts = byEra[era];
    const { tool = '' } = handovers.get(requestInfo!)!;
    const schema = parts.dispatcher.served.mirroredSchema(tool);
    if (!schema) return installHandlers(new Server(...serverArguments(parts)), parts, originOfRequest);
    // The SDK checks `Mcp-Param-*` headers only against a tool that an `McpServer` has registered.
    const holder = new McpServer(...serverArguments(parts));
    holder.registerTool(tool, { inputSchema: published(schema) }, () => ({ content: [] }));
    installHandlers(holder.server, parts, originOfRequest);
    return holder;
  }
  // The budget bounds the streams, for each caller. The SDK's own bound is one that a single caller can reach.
  return createMcpHandler(serverFor, { bus: modern.store, maxSubscriptions: Infinity });
}
