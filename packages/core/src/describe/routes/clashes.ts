import { readFileSync } from 'node:fs';
import type { Location, Problem } from '../../api/errors/problem.js';
import type { Entry } from '../../catalog/catalog.js';
import type { SourceClass } from '../source.js';
import { findClashes } from '../../call/routes/mounted-route.js';
import type { DescribeState } from '../state.js';
import { decoratorOf } from './controllers.js';

/**
 * Nest's `RouterModule` can put two controllers with one path in different places, and only the running application
 * knows where. The clash is then judged when the server starts.
 */
function mayHaveModulePaths(scanned: SourceClass[], { options }: DescribeState): boolean {
  const files = scanned.filter((declared) => decoratorOf(declared, 'nest', 'Module')).map(({ file }) => file);
  if (files.length === 0) return options.routes?.app !== undefined;
  return files.some((file) => readFileSync(file, 'latin1').replaceAll('\0', '').includes('RouterModule'));
}

/** Two tools on one verb, path and version. */
export function clashesOf(
  entries: Entry[],
  scanned: SourceClass[],
  locations: Map<string, Location | undefined>,
  state: DescribeState,
): Problem[] {
  const routes = entries.flatMap((entry) =>
    entry.kind === 'tool' && entry.route ? { ...entry.route, label: entry.label, class: entry.class } : [],
  );
  const clashes = findClashes(routes);
  const isDeferred = clashes.length > 0 && mayHaveModulePaths(scanned, state);
  return clashes
    .filter(({ first, second }) => !isDeferred || second.framework !== 'nest' || first.class === second.class)
    .map(({ second, problem }) => ({ ...problem, location: locations.get(second.label) }));
}
