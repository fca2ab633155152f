import { Agent, type RequestOptions } from 'node:http';
import { Agent as TlsAgent } from 'node:https';
import { urlToHttpOptions } from 'node:url';
import type { CallContext } from '../../api/context.js';
import type { RoutesOptions } from '../../api/options/options.js';
import { isProjectError, messageOf, ProjectError } from '../../api/errors/problem.js';
import type { OpenCatalog } from '../../catalog/catalog.js';
import { invalidRoutes } from './check-options.js';
import { type HttpStack, isEncrypted, parsesNestedQueries, stackOf } from './http-stacks.js';
import { MemoryAgent } from './memory-connection.js';
import { isNestApplication, nestRoutes, nestStack } from '../../integrations/nest/application.js';
import { joinPaths } from './path-pattern.js';
import { nestTable, type RouteTable, scannedTable } from './route-table.js';

/** An application that takes requests. */
export interface RunningApplication {
  nestedQueries: boolean;
  optionsFor(context: CallContext): RequestOptions;
}

/** The application behind `routes`. */
export interface Target {
  name: string;
  /** As the application is now. It may get more routes and settings until it starts. */
  table(): RouteTable;
  /** Call once. */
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
    table: () => scannedTable(catalog, joinPaths(parsed.pathname, prefix), []),
    connect: async () => ({ nestedQueries: false, optionsFor: () => ({ protocol, hostname, port, auth, agent }) }),
    close: async () => agent.destroy(),
  };
}

/** Whoever has no HTTP request started this process. One whose address is unknown must not pass for that person. */
const addressOf = ({ address, headers }: CallContext): string => address ?? (headers ? '0.0.0.0' : '127.0.0.1');

const anyStackOf = (app: unknown): HttpStack | undefined => (isNestApplication(app) ? nestStack(app) : stackOf(app));

/** In a wrapper, since to await a Fastify application is to start it. */
async function obtain(given: unknown): Promise<{ app: unknown; made: boolean }> {
  if (anyStackOf(given)) return { app: given, made: false };
  try {
    return typeof given === 'function' ? { app: await given(), made: true } : { app: await given, made: false };
  } catch (cause) {
    if (isProjectError(cause)) throw cause;
    const message = `\`routes.app\` could not make the application: ${messageOf(cause)}`;
    throw new ProjectError({ code: 'routes-app-failed', message, fix: 'Check that it starts by itself.' }, { cause });
  }
}

async function appTarget(catalog: OpenCatalog, options: RoutesOptions): Promise<Target> {
  const { app, made } = await obtain(options.app);
  const stack = anyStackOf(app);
  if (!stack) {
    throw invalidRoutes(
      `\`routes.app\` ${made ? 'returned something that is' : 'is'} not a Nest, Express, Koa or Fastify application or an http.Server.`,
      'Give the application itself, or an async function that returns it.',
    );
  }
  // An application that listens has another owner, who closes it.
  let owned = made && !stack.server?.listening;
  stack.server?.once('listening', () => (owned = false));
  let agent: MemoryAgent | undefined;
  return {
    name: 'the application',
    table() {
      const registered = stack.routes?.() ?? [];
      if (isNestApplication(app)) return nestTable(catalog, nestRoutes(app), registered);
      return scannedTable(catalog, options.prefix, registered);
    },
    async connect() {
      agent = new MemoryAgent(await stack.start(), isEncrypted(stack));
      return {
        nestedQueries: parsesNestedQueries(stack),
        optionsFor: (context) => ({ agent, localAddress: addressOf(context) }),
      };
    },
    async close() {
      agent?.destroy();
      if (owned) await stack.close?.();
    },
  };
}

export async function openTarget(catalog: OpenCatalog, options: RoutesOptions): Promise<Target> {
  return options.url ? urlTarget(catalog, options) : appTarget(catalog, options);
}
