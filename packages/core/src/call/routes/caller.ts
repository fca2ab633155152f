import type { CallContext } from '../../api/context.js';
import type { Limits, RoutesOptions } from '../../api/options/options.js';
import { type Problem, ProjectError, warn } from '../../api/errors/problem.js';
import { ToolError } from '../../api/errors/tool-error.js';
import type { OpenCatalog, ToolEntry } from '../../catalog/catalog.js';
import { contentOrError, type RouteContent } from './response.js';
import { checkRoutesOptions } from './check-options.js';
import { sendRequest } from './send.js';
import { createPathFiller, type PathValues } from './fill-path.js';
import { headersFor } from './headers.js';
import { findClashes, type MountedRoute } from './mounted-route.js';
import { encodeQuery } from './query.js';
import { requestPartsOf } from './request-parts.js';
import { routedEntries, type RouteTable } from './route-table.js';
import { type RunningApplication, openTarget, type Target } from './target.js';

export type { RouteContent };

export interface RouteCaller {
  /** Throws the start-up errors of serving routes. Runs `routes.app` if that is a function that makes the application. */
  check(): Promise<void>;
  /**
   * Sends one request. `args` have passed the schema, and are still JSON with no defaults filled in. Throws a
   * `ToolError` for a refused path value, a 3xx, a 4xx or a response that is too large, and a plain error for a 5xx.
   */
  call(entry: ToolEntry, args: Record<string, unknown>, context: CallContext): Promise<RouteContent>;
  close(): Promise<void>;
}

interface Plan {
  route: MountedRoute;
  fillPath: (values: PathValues) => string;
}

const DEFAULT_MAX_BYTES = 4 * 1024 * 1024;

function notMounted({ label }: ToolEntry): Problem {
  return {
    code: 'route-not-mounted',
    subject: label,
    message: 'No module of the application has this controller, so calls to its tool fail.',
    fix: "Add it to a module's `controllers`, or leave it out with `exclude`.",
  };
}

function checkTable(table: RouteTable, entries: ToolEntry[]): void {
  const routes = entries.map((entry) => table.find(entry));
  for (const [index, entry] of entries.entries()) if (!routes[index]) warn(notMounted(entry));
  const clashes = findClashes(routes.filter((route) => route !== undefined));
  if (clashes.length > 0) throw new ProjectError(clashes.map(({ problem }) => problem));
}

/** JSON parsers take only an object or an array unless told otherwise, so a route that wants a string reads text. */
function encodeBody(value: unknown): { text?: string; headers?: Record<string, string | number> } {
  if (value === undefined) return {};
  const [text, type] =
    typeof value === 'string' ? [value, 'text/plain; charset=utf-8'] : [JSON.stringify(value), 'application/json'];
  return { text, headers: { 'content-type': type, 'content-length': Buffer.byteLength(text) } };
}

/** Creating it does nothing, and throws nothing. */
export function createRouteCaller(
  catalog: OpenCatalog,
  options: RoutesOptions | undefined,
  { maxResultBytes: maxBytes = DEFAULT_MAX_BYTES }: Pick<Limits, 'maxResultBytes'> = {},
): RouteCaller {
  let opening: Promise<Target> | undefined;
  let starting: Promise<RunningApplication & { name: string; table: RouteTable }> | undefined;
  const plans = new Map<ToolEntry, Plan>();

  const open = async (): Promise<Target> => (opening ??= openTarget(catalog, checkRoutesOptions(options, catalog)));

  // Not before the first call: an application that mounts `nodeHandler` is still being put together when we are made.
  const start = async (): NonNullable<typeof starting> => {
    const target = await open();
    return { ...(await target.connect()), name: target.name, table: target.table() };
  };

  const planFor = (entry: ToolEntry, table: RouteTable): Plan => {
    const found = table.find(entry);
    if (!found) throw new ToolError(`The application does not serve the route of ${entry.name}.`);
    const shadow = table.shadowOf(found);
    if (shadow)
      throw new ToolError(
        `The application never runs ${entry.label}, because ${shadow.label} takes its requests first.`,
      );
    // The catalog has chosen a verb for a route that takes all of them.
    const route = { ...found, verb: entry.route!.verb };
    const plan = { route, fillPath: createPathFiller(route, table.others(entry), Boolean(options!.url)) };
    plans.set(entry, plan);
    return plan;
  };

  return {
    async check() {
      checkTable((await open()).table(), routedEntries(catalog));
    },
    async call(entry, args, context) {
      const application = await (starting ??= start());
      const { route, fillPath } = plans.get(entry) ?? planFor(entry, application.table);
      const parts = requestPartsOf(entry, args, catalog);
      const path = fillPath(parts.path) + encodeQuery(parts.query, application.nestedQueries);
      const body = encodeBody(parts.body);
      const headers = { ...(await headersFor(route, options!, context)), ...body.headers };
      const response = await sendRequest({
        options: { ...application.optionsFor(context), method: route.verb, path, headers },
        body: body.text,
        signal: context.signal,
        name: application.name,
        maxBytes,
      });
      return contentOrError(response, entry.route!, maxBytes);
    },
    async close() {
      await (await opening?.catch(() => undefined))?.close();
    },
  };
}
