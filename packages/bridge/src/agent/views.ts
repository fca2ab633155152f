import { isRecord } from '@class2mcp/core/internal';
import { packageNameOf, stdioTypeOf } from '../config/shown.js';
import type { Upstream } from '../connection/upstream.js';
import type { UsableTool } from '../connection/tool-list.js';
import type * as models from '../models/types.js';
import type { Roster } from './roster.js';

const dateOf = (time: number | undefined): Date | null => (time === undefined ? null : new Date(time));
const counted = (count: number, what: string): string => `${count} ${what}${count === 1 ? '' : 's'}`;

export const noSuchService = (name: string): string => `There is no server "${name}".`;
export const toolCountOf = (upstream: Upstream): number => (upstream.up ? upstream.tools.usable.size : 0);

export function descriptionOf({ tool }: UsableTool): string {
  return [tool.description, tool.title].find((text) => typeof text === 'string') ?? '';
}

function transportTypeOf({ entry: { target }, dialler }: Upstream): models.TransportType {
  if (target.kind === 'app') return 'in_memory';
  if (target.kind === 'unusable') return target.isRemote ? 'streamable_http' : 'stdio';
  if (target.kind === 'stdio') return stdioTypeOf(target.command);
  return (target.transport ?? dialler.wire) === 'sse' ? 'sse' : 'streamable_http';
}

function serviceInfo(roster: Roster, upstream: Upstream): models.ServiceInfo {
  const { name, shown, history } = upstream;
  const { status, ...counts } = upstream.life;
  return {
    name,
    url: shown.url ?? null,
    transportType: transportTypeOf(upstream),
    status,
    toolCount: toolCountOf(upstream),
    keepAlive: upstream.up,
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

function toolInfos(roster: Roster, upstream: Upstream): models.ToolInfo[] {
  if (!upstream.up) return [];
  const clientId = roster.clientId(upstream.name);
  return Array.from(upstream.tools.usable.values(), (usable) => {
    const { name, inputSchema, outputSchema, annotations } = usable.tool;
    return {
      name,
      description: descriptionOf(usable),
      serviceName: upstream.name,
      clientId,
      inputSchema: isRecord(inputSchema) ? inputSchema : usable.input.root,
      functionName: roster.names.nameOf(upstream.name, name),
      ...(isRecord(outputSchema) && { outputSchema }),
      ...(isRecord(annotations) && { annotations }),
    };
  });
}

export function stateInWords({ name, life, history, up }: Upstream): string {
  const why = life.status.startsWith('disconnect') ? history.disconnectReason : history.error;
  return `The server "${name}" is ${life.status}.${why && (!up || life.status === 'warning') ? ` ${why}` : ''}`;
}

export function servicesResponse(roster: Roster): models.ServicesResponse {
  const services = Array.from(roster.upstreams.values(), (upstream) => serviceInfo(roster, upstream));
  const totalTools = services.reduce((sum, { toolCount }) => sum + toolCount, 0);
  const message = `${counted(services.length, 'server')}.`;
  return { success: true, message, services, totalServices: services.length, totalTools };
}

export function serviceResponse(roster: Roster, name: string): models.ServiceInfoResponse {
  const upstream = roster.upstreams.get(name);
  return {
    success: upstream !== undefined,
    message: upstream ? stateInWords(upstream) : noSuchService(name),
    service: upstream ? serviceInfo(roster, upstream) : null,
    tools: upstream ? toolInfos(roster, upstream) : [],
    connected: upstream?.up ?? false,
    setAside: upstream?.tools.setAside.map((tool) => ({ ...tool, reason: upstream.safeText(tool.reason) })) ?? [],
  };
}

export function toolsResponse(roster: Roster, name?: string): models.ToolsResponse {
  if (name !== undefined && !roster.upstreams.has(name)) {
    return { success: false, message: noSuchService(name), tools: [], totalTools: 0 };
  }
  const upstreams = name === undefined ? [...roster.upstreams.values()] : [roster.upstreams.get(name)!];
  const tools = upstreams.flatMap((upstream) => toolInfos(roster, upstream));
  return { success: true, message: `${counted(tools.length, 'tool')}.`, tools, totalTools: tools.length };
}

export function healthResponse(roster: Roster, serviceName: string): models.HealthResponse {
  const upstream = roster.upstreams.get(serviceName);
  return {
    success: upstream !== undefined,
    message: upstream ? stateInWords(upstream) : noSuchService(serviceName),
    serviceName,
    status: upstream?.life.status ?? 'disconnected',
    lastCheck: dateOf(upstream?.history.check),
  };
}

export function configResponse(roster: Roster): models.ConfigResponse {
  const mcpServers = Object.fromEntries(Array.from(roster.upstreams, ([name, { shown }]) => [name, shown]));
  const message = `${counted(roster.upstreams.size, 'server')}.`;
  return { success: true, message, clientId: roster.clientId(), config: { mcpServers } };
}

export function registrationResponse(roster: Roster, upstream: Upstream): models.RegistrationResponse {
  const { name, up, shown } = upstream;
  const clientId = roster.clientId(name);
  return { success: up, message: stateInWords(upstream), clientId, serviceNames: [name], config: shown };
}
