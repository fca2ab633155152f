import type { Tool } from '@modelcontextprotocol/client';
import type { FunctionsOptions, ToolsOf } from './agent/function-list.js';
import type { OnElicit } from './agent/questions.js';
import type { BridgeEvents } from './agent/roster.js';
import type { Lifecycle } from './config/lifecycle.js';
import type { ServerConfig } from './config/server-config.js';
import type { FunctionFormat } from './functions/rules.js';
import type * as models from './models/types.js';

export interface BridgeOptions {
  /** The servers, by id. One with the id of a server in `file` takes its place. */
  mcpServers?: Record<string, ServerConfig>;
  /** A config file of Claude Desktop, Cursor or VS Code. */
  file?: string;
  lifecycle?: Partial<Lifecycle>;
  /** Answers a server's question, for the bridge and its agents. Without it, a question is an error. */
  onElicit?: OnElicit;
}

/** Connections to MCP servers, and their tools as a model's functions. */
export interface Bridge {
  /** Adds a server, or replaces its connection. It resolves after the first attempt; one that failed is tried again. */
  connect(this: void, id: string, config: ServerConfig): Promise<models.RegistrationResponse>;
  /** Ends the connection. The server stays listed as `disconnected`. */
  disconnect(this: void, id: string): Promise<void>;
  disconnectAll(this: void): Promise<void>;
  /** Disconnects the server and takes it off the list. */
  remove(this: void, id: string): Promise<void>;
  /** Whether it is `healthy` or in `warning`. */
  isConnected(this: void, id: string): boolean;
  status(this: void): Record<string, { connected: boolean; toolCount: number }>;
  services(this: void): models.ServicesResponse;
  service(this: void, id: string): models.ServiceInfoResponse;
  health(this: void, id: string): models.HealthResponse;
  /** With secrets masked. */
  config(this: void): models.ConfigResponse;
  /** The tools of every connected server, or of one. */
  tools(this: void, id?: string): models.ToolsResponse;
  /** A connected server's tools as it sent them, those set aside too. */
  rawTools(this: void, id: string): Tool[];
  /** The provider's `tools` array. It is frozen, and the same one until the tools on offer change. */
  functions<F extends FunctionFormat>(this: void, format: F, options?: FunctionsOptions): ToolsOf<F>;
  /** Calls a tool. A failure is an error with `code` and `response`, unless `raiseOnError` is `false`. */
  execute(this: void, request: models.ToolExecutionRequest): Promise<models.ExecutionResponse>;
  /** Runs a model's call, with its arguments as an object or as JSON text. It never throws. */
  executeByName(this: void, name: string, args?: unknown): Promise<models.ExecutionResponse>;
  /** The same API over that agent's own services, which nobody else sees. */
  forAgent(this: void, agentId: string): Bridge;
  /** Returns a function that removes the listener. */
  on<Event extends keyof BridgeEvents>(
    this: void,
    event: Event,
    listener: (event: BridgeEvents[Event]) => unknown,
  ): () => void;
  /** Ends every connection and process, those of its agents too. */
  close(this: void): Promise<void>;
}
