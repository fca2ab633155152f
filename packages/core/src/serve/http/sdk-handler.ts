import {
  createMcpHandler,
  type McpHttpHandler,
  McpServer,
  Server,
  type StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import type { JsonSchema } from '../../api/json.js';
import type { Origin } from '../dispatch/exchange.js';
import { installHandlers, type OriginOf, serverArguments, type ServerParts } from '../sdk-server.js';

/** What the front knows of a request that it hands to the SDK. */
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

/** The SDK's own handler, which answers every stateless request that the quick lane does not. */
export function createSdkHandler(parts: ServerParts): McpHttpHandler {
  function serverFor({ requestInfo }: { requestInfo?: Request }): Server | McpServer {
    const { tool = '' } = handovers.get(requestInfo!)!;
    const schema = parts.dispatcher.served.mirroredSchema(tool);
    if (!schema) return installHandlers(new Server(...serverArguments(parts)), parts, originOfRequest);
    // The SDK checks `Mcp-Param-*` headers only against a tool that an `McpServer` has registered.
    const holder = new McpServer(...serverArguments(parts));
    holder.registerTool(tool, { inputSchema: published(schema) }, () => ({ content: [] }));
    installHandlers(holder.server, parts, originOfRequest);
    return holder;
  }
  return createMcpHandler(serverFor, { bus: parts.store });
}
