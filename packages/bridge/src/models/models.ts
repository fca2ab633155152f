import type { CallToolResult } from '@modelcontextprotocol/client';
import { isRecord } from '@class2mcp/core/internal';
import * as z from 'zod';
import { milliseconds } from '../config/lifecycle.js';
import { type DataModel, dataModel } from './data-model.js';
import type * as types from './types.js';
import { STATES, TRANSPORT_TYPES } from './types.js';

const orNull = <T extends z.ZodType>(schema: T): z.ZodDefault<z.ZodNullable<T>> => schema.nullable().default(null);
const count = z.int().nonnegative();
const text = orNull(z.string());
const date = z.union([z.date(), z.iso.datetime({ offset: true }).transform((iso) => new Date(iso))], 'Expected a date');
const time = orNull(date);
const record = z.custom<Record<string, unknown>>(isRecord, 'Expected an object');
const state = z.enum(STATES);
const transportType = z.enum(TRANSPORT_TYPES);
const outcome = { success: z.boolean(), message: z.string().default('') };

const stateMetadata = z.object({
  consecutiveFailures: count.default(0),
  consecutiveSuccesses: count.default(0),
  lastPingTime: time,
  lastSuccessTime: time,
  lastFailureTime: time,
  responseTime: orNull(z.number().nonnegative()),
  errorMessage: text,
  reconnectAttempts: count.default(0),
  nextRetryTime: time,
  stateEnteredTime: time,
  disconnectReason: text,
  lastHealthCheck: time,
  lastResponseTime: time,
  serviceName: text,
  serviceConfig: record.default({}),
  agentId: text,
});

const serviceInfo = z.object({
  name: z.string(),
  url: text,
  transportType,
  status: state,
  toolCount: count,
  keepAlive: z.boolean(),
  workingDir: text,
  env: orNull(z.record(z.string(), z.string())),
  command: text,
  args: orNull(z.array(z.string())),
  packageName: text,
  lastHeartbeat: time,
  lastStateChange: time,
  stateMetadata: stateMetadata.prefault({}),
  clientId: text,
  config: record.default({}),
});

const toolInfo = z.object({
  name: z.string(),
  description: z.string(),
  serviceName: z.string(),
  clientId: z.string(),
  inputSchema: record,
  functionName: z.string(),
  outputSchema: record.optional(),
  annotations: record.optional(),
});

const choices = <T extends string>(name: string, schema: z.ZodType<T>, values: readonly T[]): Choices<T> => ({
  ...dataModel(name, schema),
  values,
});
type Choices<T> = DataModel<T> & { readonly values: readonly T[] };

export type TransportType = types.TransportType;
export const TransportType: Choices<TransportType> = choices('TransportType', transportType, TRANSPORT_TYPES);

export type ServiceConnectionState = types.ServiceConnectionState;
export const ServiceConnectionState: Choices<ServiceConnectionState> = choices('ServiceConnectionState', state, STATES);

export type ServiceStateMetadata = types.ServiceStateMetadata;
export const ServiceStateMetadata = dataModel<ServiceStateMetadata>('ServiceStateMetadata', stateMetadata);

export type ServiceInfo = types.ServiceInfo;
export const ServiceInfo = dataModel<ServiceInfo>('ServiceInfo', serviceInfo);

export type ToolInfo = types.ToolInfo;
export const ToolInfo = dataModel<ToolInfo>('ToolInfo', toolInfo);

export type ToolExecutionRequest = types.ToolExecutionRequest;
export const ToolExecutionRequest = dataModel<ToolExecutionRequest>(
  'ToolExecutionRequest',
  z.strictObject({
    toolName: z.string(),
    serviceName: z.string(),
    args: record.default({}),
    agentId: z.string().optional(),
    clientId: z.string().optional(),
    timeoutMs: milliseconds.optional(),
    onProgress: z.custom<() => unknown>((value) => typeof value === 'function', 'Expected a function').optional(),
    signal: z.instanceof(AbortSignal).optional(),
    retry: z.boolean().optional(),
    raiseOnError: z.boolean().default(true),
  }),
);

export type ServicesResponse = types.ServicesResponse;
export const ServicesResponse = dataModel<ServicesResponse>(
  'ServicesResponse',
  z.object({ ...outcome, services: z.array(serviceInfo), totalServices: count, totalTools: count }),
);

export type ServiceInfoResponse = types.ServiceInfoResponse;
export const ServiceInfoResponse = dataModel<ServiceInfoResponse>(
  'ServiceInfoResponse',
  z.object({
    ...outcome,
    service: orNull(serviceInfo),
    tools: z.array(toolInfo),
    connected: z.boolean(),
    setAside: z.array(z.object({ name: z.string(), reason: z.string() })).default([]),
  }),
);

export type ToolsResponse = types.ToolsResponse;
export const ToolsResponse = dataModel<ToolsResponse>(
  'ToolsResponse',
  z.object({ ...outcome, tools: z.array(toolInfo), totalTools: count }),
);

export type RegistrationResponse = types.RegistrationResponse;
export const RegistrationResponse = dataModel<RegistrationResponse>(
  'RegistrationResponse',
  z.object({ ...outcome, clientId: z.string(), serviceNames: z.array(z.string()), config: record }),
);

export type ExecutionResponse = types.ExecutionResponse;
export const ExecutionResponse = dataModel<ExecutionResponse>(
  'ExecutionResponse',
  z.object({
    ...outcome,
    result: z.custom<CallToolResult>(isRecord, 'Expected an MCP result').optional(),
    text: z.string(),
    error: z.string().optional(),
  }),
);

export type ConfigResponse = types.ConfigResponse;
export const ConfigResponse = dataModel<ConfigResponse>(
  'ConfigResponse',
  z.object({ ...outcome, clientId: z.string(), config: z.object({ mcpServers: z.record(z.string(), record) }) }),
);

export type HealthResponse = types.HealthResponse;
export const HealthResponse = dataModel<HealthResponse>(
  'HealthResponse',
  z.object({ ...outcome, serviceName: z.string(), status: state, lastCheck: time }),
);

/** Alone it takes any payload. `of` checks and revives that too. */
function envelope<Any, Of>(name: string, schemaOf: (payload: z.ZodType) => z.ZodType): DataModel<Any> & { of: Of } {
  const payloadOf = (model: DataModel<unknown>): z.ZodType =>
    z.unknown().transform((input, context) => {
      const result = model['~standard'].validate(input);
      if (!result.issues) return result.value;
      context.issues.push(...result.issues.map((issue) => ({ ...issue, code: 'custom' as const, input })));
      return z.NEVER;
    });
  const of = (model: DataModel<unknown>): DataModel<unknown> => dataModel(name, schemaOf(payloadOf(model)));
  return { ...(dataModel(name, schemaOf(z.unknown())) as DataModel<Any>), of: of as Of };
}

export type ListResponse<T = unknown> = types.ListResponse<T>;
export const ListResponse = envelope<ListResponse, <T>(item: DataModel<T>) => DataModel<ListResponse<T>>>(
  'ListResponse',
  (item) => z.object({ ...outcome, items: z.array(item), total: count }),
);

export type DataResponse<T = unknown> = types.DataResponse<T>;
export const DataResponse = envelope<DataResponse, <T>(data: DataModel<T>) => DataModel<DataResponse<T>>>(
  'DataResponse',
  (data) => z.object({ ...outcome, data }),
);

export type ApiResponse<T = unknown> = types.ApiResponse<T>;
export const ApiResponse = envelope<ApiResponse, <T>(data: DataModel<T>) => DataModel<ApiResponse<T>>>(
  'ApiResponse',
  (data) =>
    z.object({ ...outcome, data: orNull(data), metadata: record.default({}), executionInfo: record.default({}) }),
);
