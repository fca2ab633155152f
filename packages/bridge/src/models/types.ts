import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/client';
import type { JsonSchema } from '@class2mcp/core/internal';

export const TRANSPORT_TYPES = [
  'streamable_http',
  'stdio',
  'stdio_python',
  'stdio_node',
  'stdio_shell',
  'sse',
  'in_memory',
] as const;

export const STATES = [
  'initializing',
  'healthy',
  'warning',
  'reconnecting',
  'unreachable',
  'disconnecting',
  'disconnected',
] as const;

export type TransportType = (typeof TRANSPORT_TYPES)[number];
export type ServiceConnectionState = (typeof STATES)[number];

/** A server's config with its secrets masked. */
export type ShownConfig = Record<string, unknown>;

export interface ServiceStateMetadata {
  consecutiveFailures: number;
  consecutiveSuccesses: number;
  /** When the last heartbeat was sent. */
  lastPingTime: Date | null;
  lastSuccessTime: Date | null;
  lastFailureTime: Date | null;
  /** How long the last good heartbeat or connection took, in milliseconds. */
  responseTime: number | null;
  /** The last failure. It stays until a heartbeat succeeds. */
  errorMessage: string | null;
  reconnectAttempts: number;
  nextRetryTime: Date | null;
  stateEnteredTime: Date | null;
  /** Why the last connection ended. */
  disconnectReason: string | null;
  /** When a heartbeat or an attempt last had its outcome. */
  lastHealthCheck: Date | null;
  /** When the server last answered anything, a call included. */
  lastResponseTime: Date | null;
  serviceName: string | null;
  serviceConfig: ShownConfig;
  agentId: string | null;
}

export interface ServiceInfo {
  name: string;
  url: string | null;
  transportType: TransportType;
  status: ServiceConnectionState;
  toolCount: number;
  /** Whether a connection is held open. */
  keepAlive: boolean;
  workingDir: string | null;
  env: Record<string, string> | null;
  command: string | null;
  args: string[] | null;
  /** What `npx` or `uvx` runs. */
  packageName: string | null;
  lastHeartbeat: Date | null;
  lastStateChange: Date | null;
  stateMetadata: ServiceStateMetadata;
  /** A stable id of one agent's connection to one service. */
  clientId: string | null;
  config: ShownConfig;
}

export interface ToolInfo {
  name: string;
  description: string;
  serviceName: string;
  clientId: string;
  inputSchema: JsonSchema;
  /** What a model calls it. */
  functionName: string;
  outputSchema?: JsonSchema;
  annotations?: ToolAnnotations;
}

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

export interface ToolExecutionRequest {
  toolName: string;
  serviceName: string;
  args?: object;
  agentId?: string;
  /** If given, it must be the service's. */
  clientId?: string;
  /** 60 s. Each report of progress starts it again, for up to 10 minutes. */
  timeoutMs?: number;
  onProgress?(this: void, progress: Progress): unknown;
  signal?: AbortSignal;
  /** Sends the call once more even if it may have run. */
  retry?: boolean;
  /** `false` resolves to a failed response instead of throwing. */
  raiseOnError?: boolean;
}

interface Outcome {
  success: boolean;
  message: string;
}

export interface ServicesResponse extends Outcome {
  services: ServiceInfo[];
  totalServices: number;
  totalTools: number;
}

export interface ServiceInfoResponse extends Outcome {
  service: ServiceInfo | null;
  tools: ToolInfo[];
  connected: boolean;
  /** The tools that cannot be called. */
  setAside: { name: string; reason: string }[];
}

export interface ToolsResponse extends Outcome {
  tools: ToolInfo[];
  totalTools: number;
}

export interface RegistrationResponse extends Outcome {
  clientId: string;
  serviceNames: string[];
  config: ShownConfig;
}

export interface ExecutionResponse extends Outcome {
  /** The whole MCP result, if the server gave one. */
  result?: CallToolResult;
  /** For the model, whether the call succeeded or not. */
  text: string;
  error?: string;
}

export interface ConfigResponse extends Outcome {
  clientId: string;
  config: { mcpServers: Record<string, ShownConfig> };
}

export interface HealthResponse extends Outcome {
  serviceName: string;
  status: ServiceConnectionState;
  lastCheck: Date | null;
}

export interface ListResponse<T = unknown> extends Outcome {
  items: T[];
  total: number;
}

export interface DataResponse<T = unknown> extends Outcome {
  data: T;
}

export interface ApiResponse<T = unknown> extends Outcome {
  /** `null` on failure. */
  data: T | null;
  metadata: Record<string, unknown>;
  executionInfo: Record<string, unknown>;
}
