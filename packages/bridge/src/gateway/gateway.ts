import type { Registry, ServeOptions, ToolOperation } from '@class2mcp/core/internal';
import { createApp, emptyRegistry, type ServedApp } from '@class2mcp/core/internal/run';
import type { Roster } from '../agent/roster.js';
import { stateInWords } from '../agent/views.js';
import { readOptions, startAll } from '../bridge.js';
import { VERSION } from '../connection/link.js';
import type { Upstream } from '../connection/upstream.js';
import type { UsableTool } from '../connection/tool-list.js';
import type { BridgeOptions } from '../contract.js';
import { operationOf } from './operation.js';
import { gatewayRole, type HeldCalls } from './relayed-call.js';
import { statusRoutes } from './status-routes.js';

export interface Gateway {
  /** Closing it ends every server. */
  app: ServedApp;
  /** Resolves once every server has had its first attempt, or after `readyMs`. */
  ready: Promise<void>;
}

/** A server that is reconnecting keeps its tools listed: a call waits for it, and clients need not read the list twice. */
const isListed = ({ up, life }: Upstream): boolean => up || life.status === 'reconnecting';

function logTo(roster: Roster, log: (line: string) => void): void {
  const told = new Set<string>();
  const tellSetAside = ({ name }: { name: string }): void => {
    const upstream = roster.upstreams.get(name);
    for (const tool of upstream?.tools.setAside ?? []) {
      const line = `The tool "${tool.name}" of "${name}" is set aside. ${upstream!.safeText(tool.reason)}`;
      if (!told.has(line)) log(line);
      told.add(line);
    }
  };
  roster.on('state', ({ name, to }) => {
    const upstream = roster.upstreams.get(name);
    if (upstream && !to.startsWith('disconnect')) log(stateInWords(upstream));
  });
  roster.on('state', tellSetAside);
  roster.on('tools', tellSetAside);
}

/** Serves all the servers' tools as one server. Nothing is started if either set of options has a fault. */
export function createGateway(servers: BridgeOptions, options: ServeOptions, log: (line: string) => void): Gateway {
  const { roster, entries } = readOptions(servers, gatewayRole());
  const { name = 'class2mcp-bridge', version = VERSION } = options;
  const app = createApp(
    emptyRegistry(),
    { ...options, name, version },
    {
      changing: true,
      routes: [statusRoutes(roster, options.visible)],
      onClose() {
        roster.closed = true;
        return roster.stopAll('The gateway was closed.');
      },
    },
  );

  const operations = new WeakMap<UsableTool, ToolOperation>();
  const held: HeldCalls = new Map();
  const limitMs = options.limits?.timeoutMs;
  let offered: Registry['tools'] = new Map();

  function update(): void {
    if (roster.closed) return;
    const tools = new Map<string, ToolOperation>();
    for (const upstream of [...roster.upstreams.values()].filter(isListed)) {
      for (const [toolName, usable] of upstream.tools.usable) {
        const functionName = roster.names.nameOf(upstream.name, toolName);
        const operation = operations.get(usable) ?? operationOf(functionName, { upstream, usable, held, limitMs });
        operations.set(usable, operation);
        tools.set(functionName, operation);
      }
    }
    if (tools.size === offered.size && [...tools].every(([key, tool]) => offered.get(key) === tool)) return;
    offered = tools;
    app.replace({ ...emptyRegistry(), tools });
  }

  roster.on('state', update);
  roster.on('tools', update);
  logTo(roster, log);
  for (const [id, { target }] of entries) {
    if (target.kind === 'unusable') log(`The server "${id}" is not started. ${target.reason}`);
  }
  return { app, ready: startAll(roster, entries) };
}
