import type { Class } from '../../api/json.js';
import { joinPaths } from '../../api/paths.js';
import type { OpenCatalog, ToolEntry } from '../../catalog/catalog.js';
import type { KnownRoute, RouteAddress } from '../../catalog/route.js';
import { covers } from './rivals.js';
import type { MountedRoute } from './mounted-route.js';
import { parsePath, shapeOf, variablesOf } from './path-pattern.js';

export type OwnedRoute = MountedRoute & { owner?: Class; method?: string };

/** Where the tools' routes are, in one application. */
export interface RouteTable {
  /** None if the application does not have the tool's controller. */
  find(entry: ToolEntry): MountedRoute | undefined;
  /** The routes that its request must not reach. */
  others(entry: ToolEntry): MountedRoute[];
  /** A controller's route that the router tries first, and that takes every request of `own`. */
  shadowOf(own: MountedRoute): MountedRoute | undefined;
}

export function routedEntries({ data }: OpenCatalog): ToolEntry[] {
  return data.entries.filter((entry): entry is ToolEntry => entry.kind === 'tool' && entry.route !== undefined);
}

const keyOf = ({ verb, path }: Pick<RouteAddress, 'verb' | 'path'>): string => `${verb} ${shapeOf(path)}`;

/** The routes that the router has besides `known`: ones written by hand, or of controllers that were not scanned. */
function besides(known: MountedRoute[], registered: MountedRoute[]): MountedRoute[] {
  const shapes = new Set(known.map(({ path }) => shapeOf(path)));
  const keys = new Set(known.map(keyOf));
  return registered.filter((route) =>
    route.verb === 'ALL' ? !shapes.has(shapeOf(route.path)) : !keys.has(keyOf(route)),
  );
}

/** Most routers take the first route that matches. `isEarlier` decides between two of one shape. */
function createShadowFinder(
  known: MountedRoute[],
  registered: MountedRoute[],
  isEarlier: (other: MountedRoute, own: MountedRoute) => boolean,
): RouteTable['shadowOf'] {
  // The last of each, since a framework may register middleware as routes too, and before the controllers.
  const places = new Map(registered.map((route, place) => [keyOf(route), place]));
  return (own) =>
    known.find((other) => {
      if (other.label === own.label || other.verb !== own.verb || (other.host && other.host !== own.host)) return false;
      if (other.versions?.every((version) => version !== null && !own.versions?.includes(version))) return false;
      const lead = places.get(keyOf(own))! - places.get(keyOf(other))!;
      // A catch-all that comes first usually passes the request on.
      return (lead > 0 || (lead === 0 && isEarlier(other, own))) && !other.path.includes('*') && covers(other, own);
    });
}

/** The one prefix under which the router has the routes of the tools, if there is one. */
function inferPrefix(entries: ToolEntry[], registered: MountedRoute[]): string {
  const candidates = entries.map(({ route }) => {
    const tail = route!.path.replace(/\/$/, '');
    return registered
      .filter(({ verb, regex }) => !regex && (verb === route!.verb || verb === 'ALL'))
      .map(({ path }) => path.replace(/\/$/, ''))
      .filter((path) => path.endsWith(tail))
      .map((path) => path.slice(0, path.length - tail.length));
  });
  // The application may lack the controller of some tool.
  const [first = [], ...rest] = candidates.filter((prefixes) => prefixes.length > 0);
  const shared = new Set(first.filter((prefix) => rest.every((prefixes) => prefixes.includes(prefix))));
  return shared.size === 1 ? [...shared][0]! : '';
}

/** With no host to ask, versions are taken to be in the path, and a prefix's last `/v1` to be the default. */
function mountUnder(prefix: string, route: KnownRoute): MountedRoute[] {
  const { versions, path, regex, ...rest } = route;
  if (regex) return [{ ...rest, regex, path: path.replace(/^\^/, () => `^${prefix.replace(/\/$/, '')}`) }];
  if (!versions) return [{ ...rest, path: joinPaths(prefix, path) + (/.\/$/.test(path) ? '/' : '') }];
  const base = prefix.replace(/\/v\d[\w.]*$/, '');
  return versions.map((version) => ({ ...rest, path: joinPaths(base, version === null ? '' : `v${version}`, path) }));
}

const controllerOf = ({ label }: { label: string }): string => label.slice(0, label.indexOf('.'));

/** From the catalog alone, and whatever routes the application's router shows. With `showsAll`, it has no others. */
export function scannedTable(
  catalog: OpenCatalog,
  prefix: string | undefined,
  registered: MountedRoute[],
  showsAll = false,
): RouteTable {
  const base = joinPaths(prefix ?? inferPrefix(routedEntries(catalog), registered));
  const scanned = catalog.data.routes.flatMap((route) => mountUnder(base, route));
  const all = [...scanned, ...besides(scanned, registered)];
  const shapes = new Set(registered.map(({ path }) => shapeOf(path)));
  const present = new Set(scanned.filter(({ path }) => shapes.has(shapeOf(path))).map(controllerOf));
  // A router that shows none of the scanned routes says nothing about any of them.
  const isAbsent = (label: string): boolean => showsAll && present.size > 0 && !present.has(controllerOf({ label }));
  return {
    find: ({ route, label }) => (isAbsent(label) ? undefined : mountUnder(base, { ...route!, label })[0]),
    // Its own too, since two controllers may share a label. A path of the same shape is no rival.
    others: () => all,
    shadowOf: createShadowFinder(scanned, registered, () => false),
  };
}

/** From a host's own list, which knows more than the catalog: prefixes, modules, versioning, unscanned controllers. */
export function hostTable(catalog: OpenCatalog, mounted: OwnedRoute[], registered: MountedRoute[]): RouteTable {
  const all = [...mounted, ...besides(mounted, registered)];
  const ownRoutes = (entry: ToolEntry): MountedRoute[] => {
    const served = catalog.classes[entry.class]!;
    const named = mounted.filter(({ method }) => method === entry.method);
    const same = named.filter(({ owner }) => owner === served);
    // The application may run from compiled files while the catalog was read from their sources.
    const copies = named.filter(({ owner, path }) => owner?.name === served.name && hasTail(path, entry));
    return same.length > 0 ? same : copies;
  };
  const hasTail = (path: string, { route }: ToolEntry): boolean => shapeOf(path).endsWith(shapeOf(route!.path));
  return {
    find(entry) {
      const own = ownRoutes(entry);
      const wanted = variablesOf(parsePath(entry.route!.path)).map(({ name }) => name);
      const takesAll = ({ path }: MountedRoute): boolean =>
        wanted.every((name) => variablesOf(parsePath(path)).some((variable) => variable.name === name));
      return own.find((route) => hasTail(route.path, entry) && takesAll(route)) ?? own[0];
    },
    others(entry) {
      const own = ownRoutes(entry);
      return all.filter((route) => !own.includes(route));
    },
    shadowOf: createShadowFinder(mounted, registered, (other, own) => all.indexOf(other) < all.indexOf(own)),
  };
}
