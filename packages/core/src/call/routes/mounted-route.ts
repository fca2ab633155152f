import type { Problem } from '../../api/errors/problem.js';
import { isHostName } from '../../api/paths.js';
import type { KnownRoute, RouteAddress as Address } from '../../catalog/route.js';
import { shapeOf } from './path-pattern.js';

export { isHostName };

/** A route as the application serves it: `path` is whole, and `versions` are those that the path does not show. */
export interface MountedRoute extends KnownRoute {
  /** The headers that choose its version. */
  headers?: Record<string, string>;
}

/** Whether one request could be for either, if their paths allowed it. */
export function mayCompete(own: Address, other: Address): boolean {
  const verb = [own.verb, 'ALL', own.verb === 'HEAD' && 'GET'].includes(other.verb);
  const host = !isHostName(own.host) || !isHostName(other.host) || own.host === other.host;
  const [mine, theirs] = [own.versions ?? [null], other.versions ?? [null]];
  return verb && host && (mine.includes(null) || theirs.some((version) => version === null || mine.includes(version)));
}

/** A problem for each route that has the verb, path and version of an earlier one. */
export function findClashes<Route extends Address & { label: string }>(
  routes: Route[],
): { first: Route; second: Route; problem: Problem }[] {
  const taken = new Map<string, Route>();
  return routes.flatMap((second) => {
    const keys = (second.versions ?? [null]).map((version) =>
      JSON.stringify([second.verb, shapeOf(second.path), second.host, version]),
    );
    const first = keys.map((key) => taken.get(key)).find(Boolean);
    for (const key of keys) if (!taken.has(key)) taken.set(key, second);
    if (!first) return [];
    const problem: Problem = {
      code: 'route-clash',
      subject: second.label,
      message: `${first.label} and ${second.label} both answer ${second.verb} ${second.path}, so one tool would run the other's method.`,
      fix: 'Change one path, or leave out the method that the application never reaches with `exclude`.',
    };
    return [{ first, second, problem }];
  });
}
