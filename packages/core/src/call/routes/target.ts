import { Agent, type RequestOptions } from 'node:http';
import { Agent as TlsAgent } from 'node:https';
import { Server as TlsServer } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import type { CallContext } from '../../api/context.js';
import type { RoutesOptions } from '../../api/options/options.js';
import { isProjectError, messageOf, ProjectError } from '../../api/errors/problem.js';
import type { InternalHost } from '../../api/internal-runtime.js';
import { isRecord } from '../../api/json.js';
import { joinPaths } from '../../api/paths.js';
import type { HostRoute } from '../../api/runtime.js';
import type { NamedRuntime, OpenCatalog } from '../../catalog/catalog.js';
import { routeAddress } from '../../catalog/route.js';
import { loadRuntimes } from '../../catalog/runtimes.js';
import { invalidRoutes } from './check-options.js';
import { hostsOf, type HostStack } from './hosts.js';
import { MemoryAgent } from './memory-connection.js';
import { hostTable, type OwnedRoute, type RouteTable, scannedTable } from './route-table.js';

/** An application that takes requests. */
export interface RunningApplication {
  /** Parses a query as the application does. Absent where that cannot be asked of it. */
  parseQuery?(this: void, text: string): unknown;
  /** Its router matches a path before it is decoded. */
  matchesRaw?: boolean;
  /** The functions on its top-level router. */
  middleware?: InternalHost['middleware'];
  /** The outermost host, as its runtime gave it. */
  host?: InternalHost;
  optionsFor(context: CallContext): RequestOptions;
}

/** The application behind `routes`. */
export interface Target {
  name: string;
  /** None for `routes.url`. */
  app?: object;
  /** The runtimes that host it, outermost first. */
  runtimes: NamedRuntime[];
  /** As the application is now. It may get more routes and settings until it starts. */
  table(): RouteTable;
  /** The first call starts the application. */
  connect(): Promise<RunningApplication>;
  close(): Promise<void>;
}

/** Below the 5 s for which Node's servers keep an idle connection. */
const IDLE_MS = 4000;

function urlTarget(catalog: OpenCatalog, { url, prefix }: RoutesOptions): Target {
  const parsed = new URL(url!);
  const { protocol, hostname, port, auth } = urlToHttpOptions(parsed);
  const agent = new (protocol === 'https:' ? TlsAgent : Agent)({ keepAlive: true, timeout: IDLE_MS });
  return {
    name: 'the application at routes.url',
    runtimes: [],
    table: () => scannedTable(catalog, joinPaths(parsed.pathname, prefix), []),
    connect: async () => ({ optionsFor: () => ({ protocol, hostname, port, auth, agent }) }),
    close: async () => agent.destroy(),
  };
}

/** Whoever has no HTTP request started this process. One whose address is unknown must not pass for that person. */
const addressOf = ({ address, headers }: CallContext): string => address ?? (headers ? '0.0.0.0' : '127.0.0.1');

function failed(cause: unknown): never {
  if (isProjectError(cause)) throw cause;
  const message = `\`routes.app\` could not make the application: ${messageOf(cause)}`;
  throw new ProjectError({ code: 'routes-app-failed', message, fix: 'Check that it starts by itself.' }, { cause });
}

/** In a wrapper, since an application may have a `then` that starts it. */
async function obtain(given: unknown): Promise<{ app: unknown; made: boolean }> {
  return typeof given === 'function' ? { app: await given(), made: true } : { app: await given, made: false };
}

function mounted(route: HostRoute): OwnedRoute {
  const { owner, method, headers } = route;
  return { ...routeAddress(route), label: owner && method ? `${owner.name}.${method}` : '', owner, method, headers };
}

function tableOf(catalog: OpenCatalog, stack: HostStack, prefix: string | undefined): RouteTable {
  const [listed = [], registered] = [stack.routes()?.map(mounted), stack.member('routerRoutes')?.().map(mounted) ?? []];
  // A list that names no controller cannot say where a tool's route is, only which others there are.
  const isAnonymous =
    !stack.hosts.some((host) => host.routes !== undefined) || (listed.length > 0 && !listed.some(({ label }) => label));
  return isAnonymous
    ? scannedTable(catalog, prefix, [...listed, ...registered], stack.member('hidesRoutes')?.() === false)
    : hostTable(catalog, listed, registered);
}

/** None unless it can be seen to work. */
function queryParserOf(stack: HostStack): RunningApplication['parseQuery'] {
  const parse = stack.member('parseQuery');
  try {
    return isRecord(parse?.('a=b')) ? parse : undefined;
  } catch {
    return undefined;
  }
}

async function appTarget(catalog: OpenCatalog, options: RoutesOptions): Promise<Target> {
  const runtimes = await loadRuntimes(catalog, { frameworks: true });
  const given = hostsOf(options.app, runtimes);
  const { app, made } = given ? { app: options.app, made: false } : await obtain(options.app).catch(failed);
  const stack = given ?? hostsOf(app, runtimes);
  if (!stack) {
    throw invalidRoutes(
      `\`routes.app\` ${made ? 'returned something that is' : 'is'} not an http.Server, or an application of a framework that is built in or has a plugin.`,
      'Give the application itself, or an async function that returns it.',
    );
  }
  for (const host of stack.hosts) await host.open?.().catch(failed);
  // An application that listens has another owner, who closes it.
  let owned = made && !stack.server?.listening;
  stack.server?.once('listening', () => (owned = false));
  let agent: MemoryAgent | undefined;
  let starting: Promise<RunningApplication> | undefined;
  const start = async (): Promise<RunningApplication> => {
    agent = new MemoryAgent(await stack.start(), stack.server instanceof TlsServer);
    return {
      parseQuery: queryParserOf(stack),
      matchesRaw: stack.member('matchesRaw'),
      middleware: stack.member('middleware'),
      host: stack.hosts[0],
      optionsFor: (context) => ({ agent, localAddress: addressOf(context) }),
    };
  };
  return {
    name: 'the application',
    app: app as object,
    runtimes: stack.runtimes,
    table: () => tableOf(catalog, stack, options.prefix),
    connect: () => (starting ??= start()),
    async close() {
      agent?.destroy();
      if (!owned) return;
      owned = false;
      await stack.close();
    },
  };
}

export async function openTarget(catalog: OpenCatalog, options: RoutesOptions): Promise<Target> {
  return options.url ? urlTarget(catalog, options) : appTarget(catalog, options);
}
