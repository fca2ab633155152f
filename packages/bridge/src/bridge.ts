import { formatIssues, isRecord, ProjectError } from '@class2mcp/core/internal';
import { execute, executeByName, type Execution, ExecutionError, failed } from './agent/execute.js';
import { functionList } from './agent/function-list.js';
import { bridgeRole } from './agent/questions.js';
import { Roster } from './agent/roster.js';
import * as views from './agent/views.js';
import { readServers, readServersFile } from './config/config-file.js';
import { readLifecycle } from './config/lifecycle.js';
import { readServerEntry, type ServerEntry } from './config/server-config.js';
import type { ClientRole } from './connection/client-role.js';
import type { Bridge, BridgeOptions } from './contract.js';
import { ToolExecutionRequest } from './models/models.js';

/** The bridge that was created, and the agents made from it. */
interface Family {
  head: Roster;
  agents: Map<string, { roster: Roster; bridge: Bridge }>;
  /** Agents whose servers are still stopping. */
  leaving: Set<Promise<void>>;
}

async function run(own: Roster, family: Family, given: ToolExecutionRequest): Promise<Execution> {
  const checked = ToolExecutionRequest['~standard'].validate(given);
  if (checked.issues) return failed('invalid-request', `The request is invalid:\n${formatIssues(checked.issues)}`);
  const { agentId = own.agentId, clientId, serviceName, args } = checked.value;
  const roster = agentId === own.agentId ? own : own === family.head && family.agents.get(agentId!)?.roster;
  if (!roster || (clientId !== undefined && clientId !== roster.clientId(serviceName))) {
    return failed('unknown-service', `There is no server "${serviceName}" for this agent or client.`);
  }
  const { timeoutMs, onProgress, signal, retry } = checked.value;
  return execute(roster, checked.value, args, { timeoutMs, onProgress, signal, retry });
}

async function close(roster: Roster, family: Family): Promise<void> {
  const isHead = roster === family.head;
  if (!isHead && !roster.closed) family.agents.delete(roster.agentId!);
  roster.closed = true;
  const stopped = roster.stopAll('The bridge was closed.');
  family.leaving.add(stopped);
  await Promise.all(
    isHead ? [...Array.from(family.agents.values(), ({ bridge }) => bridge.close()), ...family.leaving] : [stopped],
  );
  family.leaving.delete(stopped);
}

function forAgent(family: Family, agentId: string): Bridge {
  if (typeof agentId !== 'string' || agentId === '') throw new TypeError('An agent needs an id.');
  if (!family.agents.has(agentId)) {
    const roster = new Roster(agentId, family.head.lifecycle, family.head.role);
    roster.closed = family.head.closed;
    family.agents.set(agentId, { roster, bridge: bridgeOver(roster, family) });
  }
  return family.agents.get(agentId)!.bridge;
}

function bridgeOver(roster: Roster, family: Family = { head: roster, agents: new Map(), leaving: new Set() }): Bridge {
  const { upstreams } = roster;
  return {
    async connect(id, config) {
      const [upstream] = await Promise.all(roster.add(new Map([[id, readServerEntry(id, config)]])));
      return views.registrationResponse(roster, upstream!);
    },
    disconnect: (id) => roster.stop(id, 'It was asked to disconnect.'),
    disconnectAll: () => roster.stopAll('It was asked to disconnect.'),
    remove(id) {
      upstreams.delete(id);
      return roster.stop(id, 'It was removed.');
    },
    isConnected: (id) => upstreams.get(id)?.up ?? false,
    status: () =>
      Object.fromEntries(
        Array.from(upstreams, ([id, upstream]) => [
          id,
          { connected: upstream.up, toolCount: views.toolCountOf(upstream) },
        ]),
      ),
    services: () => views.servicesResponse(roster),
    service: (id) => views.serviceResponse(roster, id),
    health: (id) => views.healthResponse(roster, id),
    config: () => views.configResponse(roster),
    tools: (id) => views.toolsResponse(roster, id),
    rawTools: (id) => (upstreams.get(id)?.up ? [...upstreams.get(id)!.tools.raw] : []),
    functions: functionList(roster),
    async execute(request) {
      const { code, response } = await run(roster, family, request);
      if (code && request?.raiseOnError !== false) throw new ExecutionError(code, response);
      return response;
    },
    executeByName: async (name, args) => (await executeByName(roster, name, args)).response,
    forAgent: (agentId) => forAgent(family, agentId),
    on: (event, listener) => roster.on(event, listener),
    close: () => close(roster, family),
  };
}

/** Checks the options, and starts nothing. */
export function readOptions(
  options: BridgeOptions,
  role?: ClientRole,
): { roster: Roster; entries: Map<string, ServerEntry> } {
  const { file, mcpServers, lifecycle, onElicit, ...rest } = isRecord(options)
    ? (options as BridgeOptions)
    : { options };
  const [unknown] = Object.keys(rest);
  const isMistyped = (file !== undefined && typeof file !== 'string') || (onElicit && typeof onElicit !== 'function');
  if (unknown !== undefined || isMistyped) {
    const message = unknown && isRecord(options) ? `There is no option "${unknown}".` : 'The options are not valid.';
    const fix =
      'Give an object with `mcpServers` or `file` (a path), and perhaps `lifecycle` and `onElicit` (a function).';
    throw new ProjectError({ code: 'bridge-config-invalid', message, fix });
  }
  const entries = new Map([...(file === undefined ? [] : readServersFile(file)), ...readServers(mcpServers ?? {})]);
  return { roster: new Roster(undefined, readLifecycle(lifecycle), role ?? bridgeRole(onElicit)), entries };
}

/** Resolves once every server has had its first attempt, or after `readyMs`. */
export async function startAll(roster: Roster, entries: Map<string, ServerEntry>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((resolve) => (timer = setTimeout(resolve, roster.lifecycle.readyMs)));
  await Promise.race([Promise.all(roster.add(entries)), late]);
  clearTimeout(timer);
}

/**
 * Connects to the servers side by side. It resolves once each has had its first attempt, or after `lifecycle.readyMs`.
 * A server that fails is tried again in the background, and never hides the others.
 *
 * @example
 * ```ts
 * const bridge = await createBridge({ file: 'mcp.json' });
 * const tools = bridge.functions('openai');
 * ```
 */
export async function createBridge(options: BridgeOptions = {}): Promise<Bridge> {
  const { roster, entries } = readOptions(options);
  await startAll(roster, entries);
  return bridgeOver(roster);
}

let shared: { roster: Roster; bridge: Bridge } | undefined;

/** One bridge for the whole process. It is empty at first, and again after it has been closed. */
export function getBridge(): Bridge {
  if (!shared || shared.roster.closed) {
    const { roster } = readOptions({});
    shared = { roster, bridge: bridgeOver(roster) };
  }
  return shared.bridge;
}
