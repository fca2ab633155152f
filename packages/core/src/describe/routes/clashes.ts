import { findClashes } from '../../call/routes/mounted-route.js';
import type { Problem } from '../../api/errors/problem.js';
import type { Entry } from '../../catalog/catalog.js';
import type { Source } from '../../api/source.js';
import type { DescribeState } from '../state.js';
import { type Controller, readerOf } from './controllers.js';

/** A method that is served as a route. */
export interface PlacedRoute extends Pick<Source, 'location'> {
  controller: Controller;
}

/**
 * Two tools on one verb, path and version. Where only the running application knows the prefix of a controller, a
 * clash with another controller is judged when the server starts.
 */
export function clashesOf(
  entries: Entry[],
  classes: Source[],
  placed: Map<string, PlacedRoute>,
  { options }: DescribeState,
): Problem[] {
  const routes = entries.flatMap((entry) =>
    entry.kind === 'tool' && entry.route ? { ...entry.route, label: entry.label, class: entry.class } : [],
  );
  const hasApplication = Boolean(options.routes?.app ?? options.routes?.entry);
  const mayMove = ({ label }: { label: string }): boolean => {
    const { plugin, info } = placed.get(label)!.controller;
    return readerOf(plugin).mayMove?.(info, { classes, hasApplication }) ?? plugin.runtime?.runtime.host !== undefined;
  };
  return findClashes(routes)
    .filter(({ first, second }) => first.class === second.class || !(mayMove(first) || mayMove(second)))
    .map(({ second, problem }) => ({ ...problem, location: placed.get(second.label)!.location }));
}
