import { isRecord } from '@class2mcp/core/internal';
import { packageNameOf, stdioTypeOf } from '../config/shown.js';
import type { Service } from '../connection/service.js';
import type { UsableTool } from '../connection/tool-list.js';
import type * as models from '../models/types.js';
import type { Roster } from './roster.js';

const dateOf = (time: number | undefined): Date | null => (time === undefined ? null : new Date(time));
const counted = (count: number, what: string): string => `${count} ${what}${count === 1 ? '' : 's'}`;

export const noSuchService = (name: string): string => `There is no server "${name}".`;
export const toolCountOf = (service: Service): number => (service.up ? service.tools.usable.size : 0);

export function descriptionOf({ tool }: UsableTool): string {
  return [tool.description, tool.title].find((text) => typeof text === 'string') ?? '';
}

function transportTypeOf({ entry: { target }, dialler }: Service): models.TransportType {
  if (target.kind === 'app') return 'in_memory';
  if (target.kind === 'unusable') return target.isRemote ? 'streamable_http' : 'stdio';
  if (target.kind === 'stdio') return stdioTypeOf(target.command);
  return (target.transport ?? dialler.wire) === 'sse' ? 'sse' : 'streamable_http';
}

function serviceInfo(roster: Roster, service: Service): models.ServiceInfo {
  const { name, shown, history } = service;
  const { status, ...counts } = service.life;
  return {
    name,
    url: shown.url ?? null,
    transportType: transportTypeOf(service),
    status,
    toolCount: toolCountOf(service),
    keepAlive: service.up,
    workingDir: shown.cwd ?? null,
    env: shown.env ?? null,
    command: shown.command ?? null,
    args: shown.args ?? null,
    packageName: packageNameOf(shown),
    lastHeartbeat: dateOf(history.heartbeat),
    lastStateChange: dateOf(history.entered),
    stateMetadata: {
      ...counts,
      lastPingTime: dateOf(history.ping),
      lastSuccessTime: dateOf(history.success),
      lastFailureTime: dateOf(history.failure),
      responseTime: history.responseMs ?? null,
      errorMessage: history.error ?? null,
      nextRetryTime: dateOf(history.nextRetry),
      stateEnteredTime: dateOf(history.entered),
      disconnectReason: history.disconnectReason ?? null,
      lastHealthCheck: dateOf(history.check),
      lastResponseTime: dateOf(history.response),
      serviceName: name,
      serviceConfig: shown,
      agentId: roster.agentId ?? null,
    },
    clientId: roster.clientId(name),
    config: shown,
  };
}

function toolInfos(roster: Roster, service: Service): models.ToolInfo[] {
  if (!service.up) return [];
  const clientId = roster.clientId(service.name);
  return Array.from(service.tools.usable.values(), (usable) => {
    const { name, inputSchema, outputSchema, annotations } = usable.tool;
    return {
      name,
      description: descriptionOf(usable),
      serviceName: service.name,
      clientId,
      inputSchema: isRecord(inputSchema) ? inputSchema : usable.input.root,
      functionName: roster.names.nameOf(service.name, name),
      ...(isRecord(outputSchema) && { outputSchema }),
      ...(isRecord(annotations) && { annotations }),
    };
  });
}

export function stateInWords({ name, life, history, up }: Service): string {
  const why = life.status.startsWith('disconnect') ? history.disconnectReason : history.error;
  return `The server "${name}" is ${life.status}.${why && (!up || life.status === 'warning') ? ` ${why}` : ''}`;
}

export function servicesResponse(roster: Roster): models.ServicesResponse {
  const services = Array.from(roster.services.values(), (service) => serviceInfo(roster, service));
  const totalTools = services.reduce((sum, { toolCount }) => sum + toolCount, 0);
  const message = `${counted(services.length, 'server')}.`;
  return { success: true, message, services, totalServices: services.length, totalTools };
}

export function serviceResponse(roster: Roster, name: string): models.ServiceInfoResponse {
  const service = roster.services.get(name);
  return {
    success: service !== undefined,
    message: service ? stateInWords(service) : noSuchService(name),
    service: service ? serviceInfo(roster, service) : null,
    tools: service ? toolInfos(roster, service) : [],
    connected: service?.up ?? false,
    setAside: service?.tools.setAside.map((tool) => ({ ...tool, reason: service.tell(tool.reason) })) ?? [],
  };
}

export function toolsResponse(roster: Roster, name?: string): models.ToolsResponse {
  if (name !== undefined && !roster.services.has(name)) {
    return { success: false, message: noSuchService(name), tools: [], totalTools: 0 };
  }
  const services = name === undefined ? [...roster.services.values()] : [roster.services.get(name)!];
  const tools = services.flatMap((service) => toolInfos(roster, service));
  return { success: true, message: `${counted(tools.length, 'tool')}.`, tools, totalTools: tools.length };
}

export function healthResponse(roster: Roster, serviceName: string): models.HealthResponse {
  const service = roster.services.get(serviceName);
  return {
    success: service !== undefined,
    message: service ? stateInWords(service) : noSuchService(serviceName),
    serviceName,
    status: service?.life.status ?? 'disconnected',
    lastCheck: dateOf(service?.history.check),
  };
}

export function configResponse(roster: Roster): models.ConfigResponse {
  const mcpServers = Object.fromEntries(Array.from(roster.services, ([name, { shown }]) => [name, shown]));
  const message = `${counted(roster.services.size, 'server')}.`;
  return { success: true, message, clientId: roster.clientId(), config: { mcpServers } };
}

export function registrationResponse(roster: Roster, service: Service): models.RegistrationResponse {
  const { name, up, shown } = service;
  const clientId = roster.clientId(name);
  return { success: up, message: stateInWords(service), clientId, serviceNames: [name], config: shown };
}
