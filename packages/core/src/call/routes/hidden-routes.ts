// Calls a method that is no route through the application's HTTP stack, so that its guards and its scope hold.
import type { CallContext } from '../../api/context.js';
import { messageOf } from '../../api/errors/problem.js';
import type { HiddenRoute, HiddenRouteHost } from '../../api/hidden-routes.js';
import type { CallOptions } from '../../api/options/options.js';
import type { Entry, OpenCatalog } from '../../catalog/catalog.js';
import { routeAddress } from '../../catalog/route.js';
import type { RouteCaller } from './caller.js';
import type { HostStack } from './hosts.js';
import type { MountedRoute } from './mounted-route.js';
import { contentOrError } from './response.js';

const MAX_ERROR_BYTES = 2 ** 20;

const isHosted = (entry: Entry): boolean => entry.kind !== 'completion' && entry.overrides?.hosted === true;

export const hiddenRouteHost = ({ hosts }: HostStack): HiddenRouteHost | undefined =>
  (hosts as HiddenRouteHost[]).find((host) => host.hiddenRoute !== undefined);

/** The route of each direct method that needs one, or else why it cannot have it. */
export async function addHiddenRoutes(
  { data, classes }: OpenCatalog,
  { resolve, services = [] }: CallOptions,
  stack: HostStack | undefined,
): Promise<Map<Entry, HiddenRoute | string>> {
  const host = stack && hiddenRouteHost(stack);
  const routes = new Map<Entry, HiddenRoute | string>();
  for (const entry of data.entries) {
    if (entry.static || (entry.kind === 'tool' && entry.route)) continue;
    const type = classes[entry.class]!;
    const isSupplied = resolve !== undefined || services.some((service) => service.constructor === type);
    const route = await host?.hiddenRoute!({
      type,
      method: entry.method,
      isGuarded: isHosted(entry),
      isSupplied,
    }).catch(messageOf);
    if (route) routes.set(entry, route);
    else if (isHosted(entry)) routes.set(entry, "its class is not in that application's container");
  }
  return routes;
}

export type HiddenCall = (run: (instance: object) => unknown, context: CallContext) => Promise<unknown>;

export function createHiddenCall(
  { label }: Entry,
  hidden: HiddenRoute,
  stack: HostStack,
  connect: () => Promise<RouteCaller>,
): HiddenCall {
  let route: MountedRoute | undefined;
  // Not before the first call: the application may still be given a prefix.
  const findRoute = (): MountedRoute => {
    const listed = stack.routes()!.find(({ owner }) => owner === hidden.controller)!;
    return { ...routeAddress(listed), label, headers: listed.headers };
  };
  return async (run, context) => {
    const caller = await connect();
    const { verb, path, headers } = (route ??= findRoute());
    const ticket = hidden.admit(run);
    const response = await caller
      .send({ ...route, headers: { ...headers, ...ticket.headers } }, context)
      .finally(ticket.end);
    const outcome = ticket.end();
    // A 4xx is the application's own word on the error, as one of its exception filters has put it.
    const isRefusal = response.status >= 400 && response.status < 500;
    if (outcome && 'error' in outcome && !isRefusal) throw outcome.error;
    if (response.status >= 300) contentOrError(response, { verb, path }, MAX_ERROR_BYTES);
    if (outcome && 'value' in outcome) return outcome.value;
    throw new Error(`${label} did not run: a middleware or a catch-all route answered ${verb} ${path} in its place.`);
  };
}
