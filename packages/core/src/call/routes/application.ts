// The started application, with what is known of how it reads a request.
import type { CheckingHost, InputCheck } from '../../api/input-checks.js';
import type { Class } from '../../api/json.js';
import type { RoutesOptions } from '../../api/options/options.js';
import { lazy } from '../awaitable.js';
import { type BodyWriter, createBodyWriter } from './body.js';
import type { Router } from './fill-path.js';
import { isSetByOptions } from './headers.js';
import type { MountedRoute } from './mounted-route.js';
import { createQueryWriter, type QueryWriter } from './query.js';
import type { RouteTable } from './route-table.js';
import type { RunningApplication, Target } from './target.js';

export interface Application extends Pick<RunningApplication, 'optionsFor'> {
  name: string;
  table: RouteTable;
  router: Router;
  writeQuery: QueryWriter;
  bodyWriterFor(route: MountedRoute): BodyWriter;
  checksOf(owner: Class, method: string): InputCheck[];
  /** Whether code that is not known may parse the text of a route's inputs. */
  convertsInputs(owner: Class, method: string): boolean;
  /** Whether a header is the caller's own or the server's, or chooses a version. */
  isReservedHeader(this: void, name: string): boolean;
}

export async function startApplication(target: Target, options: RoutesOptions): Promise<Application> {
  const running = await target.connect();
  const { parseQuery, matchesRaw = false, middleware, host } = running;
  const table = target.table();
  const isRemote = options.url !== undefined;
  const checking = host as CheckingHost | undefined;
  const versionHeaders = lazy(() => (host?.routes?.() ?? []).flatMap(({ headers }) => Object.keys(headers ?? {})));
  return {
    name: target.name,
    optionsFor: (context) => running.optionsFor(context),
    table,
    router: { proxied: isRemote, matchesRaw },
    writeQuery: createQueryWriter(parseQuery, isRemote),
    // The routers that match a raw path are also those whose uploads go through multer, which nests fields.
    bodyWriterFor: (route) => createBodyWriter({ middleware: middleware?.(route) ?? [], nestsFields: matchesRaw }),
    checksOf: (owner, method) => checking?.checksOf?.(owner, method) ?? [],
    convertsInputs: (owner, method) => isRemote || checking?.convertsInputs?.(owner, method) === true,
    isReservedHeader: (name) =>
      isSetByOptions(name, options) || versionHeaders().some((one) => one.toLowerCase() === name),
  };
}
