// An application is a stack of hosts: a framework, the router that it is built on, and at the bottom what Node can call.
import type { RequestListener, Server } from 'node:http';
import type { InternalHost } from '../../api/internal-runtime.js';
import { isRecord } from '../../api/json.js';
import { hasFunctions } from '../../api/reflection.js';
import type { HostRoute } from '../../api/runtime.js';
import type { NamedRuntime } from '../../catalog/catalog.js';
import { askRuntime, runtimeFault } from '../../catalog/plugin-runtime.js';
import { addressFault } from '../../catalog/route.js';

type RouterMember = 'parseQuery' | 'routerRoutes' | 'hidesRoutes' | 'matchesRaw' | 'middleware';

export interface HostStack {
  /** Outermost first. Empty for a bare server or listener. */
  hosts: InternalHost[];
  /** The runtime of each host. */
  runtimes: NamedRuntime[];
  server: Server | undefined;
  /** Finishes the application's start, if it has not listened. Nothing can be added to it afterwards. */
  start(): Promise<RequestListener>;
  /** What the outermost host that has this member says. */
  member<Key extends RouterMember>(key: Key): InternalHost[Key];
  /** The framework's own list, if it has one. */
  routes(): HostRoute[] | undefined;
  close(): Promise<unknown>;
}

const HOOKS = ['start', 'routes', 'close'] as const;

const isServer = (value: unknown): value is Server => hasFunctions(value, 'listen', 'listeners', 'setTimeout');
const isListener = (value: unknown): value is RequestListener => typeof value === 'function' && value.length >= 2;

function hostOf({ id, runtime }: NamedRuntime, app: object): InternalHost | undefined {
  const host: unknown = askRuntime(id, 'host', () => runtime.host?.(app));
  if (!host) return undefined;
  if (!isRecord(host) || Object(host['http']) !== host['http']) {
    throw runtimeFault(id, 'gave a host with no "http". Give { http }, not a promise or the application itself');
  }
  const wrong = HOOKS.find((hook) => host[hook] !== undefined && typeof host[hook] !== 'function');
  if (wrong) throw runtimeFault(id, `gave a host whose "${wrong}" is not a function`);
  return host as unknown as InternalHost;
}

function routesOf(id: string, host: InternalHost): HostRoute[] {
  const routes: unknown = askRuntime(id, "its host's routes", () => host.routes!());
  const fault = Array.isArray(routes) ? routes.map(addressFault).find(Boolean) : 'they must be a list';
  if (fault) throw runtimeFault(id, `gave wrong routes: ${fault}`);
  return routes as HostRoute[];
}

/** What an object is, by the runtimes' answers. None if it is no application. */
export function hostsOf(app: unknown, available: NamedRuntime[]): HostStack | undefined {
  if (Object(app) !== app || app instanceof Promise) return undefined;
  const [hosts, runtimes]: [InternalHost[], NamedRuntime[]] = [[], []];
  let bottom = app as object;
  for (let at = 0; at < available.length; at++) {
    const host = runtimes.includes(available[at]!) ? undefined : hostOf(available[at]!, bottom);
    if (!host) continue;
    hosts.push(host);
    runtimes.push(available[at]!);
    [bottom, at] = [host.http, -1];
  }
  const server = hosts.find((host) => host.server)?.server ?? (isServer(bottom) ? bottom : undefined);
  const listener = isListener(bottom) ? bottom : undefined;
  if (!listener && !server) {
    if (hosts.length === 0) return undefined;
    throw runtimeFault(runtimes.at(-1)!.id, 'gave a host whose "http" is no application, http.Server or listener');
  }
  // A server that was made around an application has that application's parser and router.
  const inner = (): HostStack | undefined =>
    listener ? undefined : hostsOf(server!.listeners('request')[0], available);
  const listing = hosts.findIndex((host) => host.routes !== undefined);
  return {
    hosts,
    runtimes,
    server,
    async start() {
      for (const host of hosts) await host.start?.();
      return listener ?? ((request, response) => server!.emit('request', request, response));
    },
    member: (key) => hosts.find((host) => host[key] !== undefined)?.[key] ?? inner()?.member(key),
    routes: () => (listing < 0 ? undefined : routesOf(runtimes[listing]!.id, hosts[listing]!)),
    close: async () => hosts.find((host) => host.close !== undefined)?.close!(),
  };
}
