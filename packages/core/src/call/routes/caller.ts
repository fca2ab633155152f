import type { AuthProvider } from '../../api/auth-provider.js';
import type { CallContext } from '../../api/context.js';
import { type Problem, ProjectError, warn } from '../../api/errors/problem.js';
import { ToolError } from '../../api/errors/tool-error.js';
import type { InputCheck } from '../../api/input-checks.js';
import type { Class } from '../../api/json.js';
import type { Limits, RoutesOptions } from '../../api/options/options.js';
import type { OpenCatalog, ToolEntry } from '../../catalog/catalog.js';
import { once } from '../awaitable.js';
import type { ClassFacts } from '../class-facts.js';
import { type Application, startApplication } from './application.js';
import type { Body, BodyWriter } from './body.js';
import { checkRoutesOptions } from './check-options.js';
import { createPathFiller, type PathValues } from './fill-path.js';
import { headersFor, withHeaderArguments } from './headers.js';
import { findClashes, type MountedRoute } from './mounted-route.js';
import { planRequestParts, type RequestParts, type TransformOf } from './request-parts.js';
import { contentOrError, type RouteContent } from './response.js';
import { type OwnedRoute, routedEntries, type RouteTable } from './route-table.js';
import { type RouteResponse, sendRequest } from './send.js';
import { openTarget, type Target } from './target.js';

export type { RouteContent };

/** What the running application does with the route of a tool. */
export interface ServedFacts {
  checks: InputCheck[];
  /** No argument may set such a header. */
  isReservedHeader(this: void, name: string): boolean;
}

export interface RouteCaller {
  /** Throws the start-up errors of serving routes. Runs `routes.app` if that is a function that makes the application. */
  check(): Promise<void>;
  /** Starts the application. The function gives nothing for a route that it is known not to serve. */
  inspect(): Promise<(entry: ToolEntry) => ServedFacts | undefined>;
  /**
   * Sends one request. `args` have passed the schema, and are still JSON with no defaults filled in. Throws a
   * `ToolError` for a refused value, a 3xx, a 4xx or a response that is too large, and a plain error for a 5xx.
   */
  call(entry: ToolEntry, args: Record<string, unknown>, context: CallContext): Promise<RouteContent>;
  /** Sends an empty JSON object to a literal path, with the headers of a call. Any status is a response. */
  send(route: MountedRoute, context: CallContext): Promise<RouteResponse>;
  close(): Promise<void>;
}

/** What the caller shares with the rest of a server. */
export interface CallerSurroundings {
  /** Whoever gives this closes the target. */
  open?(this: void): Promise<Target>;
  provider?: AuthProvider;
  classFacts?: ClassFacts;
}

interface Plan {
  route: MountedRoute;
  partsOf: (args: Record<string, unknown>) => RequestParts;
  fillPath: (values: PathValues) => string;
  writeBody: BodyWriter;
}

interface Request {
  route: MountedRoute;
  path: string;
  body: Body | undefined;
  headers: RequestParts['headers'];
}

const DEFAULT_MAX_BYTES = 4 * 1024 * 1024;

function notMounted({ label, route }: ToolEntry): Problem {
  return {
    code: 'route-not-mounted',
    subject: label,
    message: `No module of the application has this controller, so ${route!.swept ? 'its tool is not listed' : 'calls to its tool fail'}.`,
    fix: "Add it to a module's `controllers`, or leave it out with `exclude`.",
  };
}

function checkTable(table: RouteTable, entries: ToolEntry[]): void {
  const routes = entries.map((entry) => table.find(entry));
  for (const [index, entry] of entries.entries()) if (!routes[index]) warn(notMounted(entry));
  const clashes = findClashes(routes.filter((route) => route !== undefined));
  if (clashes.length > 0) throw new ProjectError(clashes.map(({ problem }) => problem));
}

/** Creating it does nothing, and throws nothing. */
export function createRouteCaller(
  catalog: OpenCatalog,
  options: RoutesOptions | undefined,
  { maxResultBytes: maxBytes = DEFAULT_MAX_BYTES }: Pick<Limits, 'maxResultBytes'> = {},
  { open: openShared, provider, classFacts }: CallerSurroundings = {},
): RouteCaller {
  let opening: Promise<Target> | undefined;
  const plans = new Map<ToolEntry, Plan>();
  const open = openShared ?? (async () => (opening ??= openTarget(catalog, checkRoutesOptions(options, catalog))));
  // Not before the first list or call: an application that mounts `nodeHandler` is still being put together when we are made.
  const start = once(async () => startApplication(await open(), options!));

  const transformOf: TransformOf = (object, { name, key = name }) =>
    classFacts?.rulesOf(classFacts.classOf(object), 'input')?.property(key).transformSource;

  const ownerOf = (entry: ToolEntry, found: MountedRoute): Class =>
    (found as OwnedRoute).owner ?? catalog.classes[entry.class]!;

  const planFor = (entry: ToolEntry, application: Application): Plan => {
    const { table, router } = application;
    const found = table.find(entry);
    if (!found) throw new ToolError(`The application does not serve the route of ${entry.name}.`);
    const shadow = table.shadowOf(found);
    if (shadow) {
      throw new ToolError(
        `The application never runs ${entry.label}, because ${shadow.label} takes its requests first.`,
      );
    }
    // The catalog has chosen a verb for a route that takes all of them.
    const route = { ...found, verb: entry.route!.verb };
    const isConverted = application.convertsInputs(ownerOf(entry, found), entry.method);
    const partsOf = planRequestParts(entry, catalog.data.types, { transformOf, isConverted });
    const fillPath = createPathFiller(route, table.others(entry), router);
    const plan = { route, partsOf, fillPath, writeBody: application.bodyWriterFor(route) };
    plans.set(entry, plan);
    return plan;
  };

  const exchange = async (application: Application, request: Request, context: CallContext): Promise<RouteResponse> => {
    const { route, path, body } = request;
    const headers = withHeaderArguments(await headersFor(route, options!, context), request.headers);
    if (body) {
      headers['content-type'] = body.type;
      headers['content-length'] = String(Buffer.byteLength(body.content));
    }
    const send = (final: Record<string, string>): Promise<RouteResponse> =>
      sendRequest({
        options: { ...application.optionsFor(context), method: route.verb, path, headers: final },
        body: body?.content,
        signal: context.signal,
        name: application.name,
        maxBytes,
      });
    return provider ? provider.sendAsCaller({ verb: route.verb, headers, context }, send) : send(headers);
  };

  return {
    async check() {
      checkTable((await open()).table(), routedEntries(catalog));
    },
    async inspect() {
      const application = await start();
      return (entry) => {
        const found = application.table.find(entry);
        const checks = found && application.checksOf(ownerOf(entry, found), entry.method);
        return checks && { checks, isReservedHeader: application.isReservedHeader };
      };
    },
    async call(entry, args, context) {
      const application = await start();
      const { route, partsOf, fillPath, writeBody } = plans.get(entry) ?? planFor(entry, application);
      const parts = partsOf(args);
      const path = fillPath(parts.path) + application.writeQuery(parts.query);
      const body = await writeBody(parts, entry.route!);
      const response = await exchange(application, { route, path, body, headers: parts.headers }, context);
      return contentOrError(response, entry.route!, maxBytes);
    },
    async send(route, context) {
      const body = { type: 'application/json', content: '{}' };
      return exchange(await start(), { route, path: route.path, body, headers: [] }, context);
    },
    async close() {
      await (await opening?.catch(() => undefined))?.close();
    },
  };
}
