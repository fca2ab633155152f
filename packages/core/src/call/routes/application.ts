// The started application, with what is known of how it reads a request.
import type { CheckingHost, InputCheck } from '../../api/input-checks.js';
import type { Class } from '../../api/json.js';
import type { RoutesOptions } from '../../api/options/options.js';
import type { ToolEntry } from '../../catalog/catalog.js';
import { type BodyWriter, createBodyWriter } from './body.js';
import type { Router } from './fill-path.js';
import { createQueryWriter, type QueryWriter } from './query.js';
import type { RouteTable } from './route-table.js';
import type { RunningApplication, Target } from './target.js';

export interface Application extends Pick<RunningApplication, 'optionsFor'> {
  name: string;
  table: RouteTable;
  router: Router;
  writeQuery: QueryWriter;
  writeBody: BodyWriter;
  checksOf(owner: Class, method: string): InputCheck[];
  /** The headers that are the caller's own, or that choose a version. */
  reservedHeaders(entry: ToolEntry): ReadonlySet<string>;
}

export async function startApplication(target: Target, options: RoutesOptions): Promise<Application> {
  const running = await target.connect();
  const { parseQuery, matchesRaw = false, middleware, host } = running;
  const table = target.table();
  const isRemote = options.url !== undefined;
  let reserved: Set<string> | undefined;
  const findReserved = (entry: ToolEntry): string[] => {
    const routes = [table.find(entry), ...table.others(entry)];
    return [...(options.forwardHeaders ?? []), ...routes.flatMap((route) => Object.keys(route?.headers ?? {}))];
  };
  return {
    name: target.name,
    optionsFor: (context) => running.optionsFor(context),
    table,
    router: { proxied: isRemote, matchesRaw },
    writeQuery: createQueryWriter(parseQuery, isRemote),
    // The routers that match a raw path are also those whose uploads go through multer, which nests fields.
    writeBody: createBodyWriter({ middleware: middleware?.() ?? [], nestsFields: matchesRaw }),
    checksOf: (owner, method) => (host as CheckingHost | undefined)?.checksOf?.(owner, method) ?? [],
    reservedHeaders: (entry) => (reserved ??= new Set(findReserved(entry).map((name) => name.toLowerCase()))),
  };
}
