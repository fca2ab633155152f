// The direct methods that are not called directly after all, since the application has guards or a scope for them.
import { type Problem, ProjectError } from '../api/errors/problem.js';
import type { CallOptions } from '../api/options/options.js';
import type { Awaitable } from '../api/json.js';
import type { Entry, OpenCatalog } from '../catalog/catalog.js';
import type { RouteCaller } from './routes/caller.js';
import type { HiddenCall } from './routes/hidden-routes.js';
import type { Target } from './routes/target.js';

export interface HostedMethods {
  /** Gives each such method its route. Throws a `ProjectError` for one that cannot have it. Call before `of`. */
  check(this: void): Promise<void>;
  /** None for a method that is called directly. */
  of(entry: Entry): HiddenCall | undefined;
}

export function createHostedMethods(
  catalog: OpenCatalog,
  options: CallOptions,
  reach: { application(this: void): Promise<Target>; routeCaller(): Awaitable<RouteCaller> },
): HostedMethods {
  const calls = new Map<Entry, HiddenCall>();
  const { entries } = catalog.data;
  const refusal = (entry: Entry, why: string): Problem => ({
    code: 'provider-unreachable',
    subject: entry.label,
    location: catalog.locations?.entries[entries.indexOf(entry)],
    message: `Its guards or its scope only hold inside the application's HTTP stack, and ${why.replace(/\.$/, '')}.`,
    fix: 'Make the class a provider, and set `routes.entry`; or set `routes.app` before that application is initialised or listens.',
  });
  return {
    async check() {
      const hasApplication = options.routes?.app !== undefined;
      if (!hasApplication && !entries.some((entry) => entry.kind !== 'completion' && entry.overrides?.hosted)) return;
      const [{ addHiddenRoutes, createHiddenCall }, { hostsOf }] = await Promise.all([
        import('./routes/hidden-routes.js'),
        import('./routes/hosts.js'),
      ]);
      const target = hasApplication ? await reach.application() : undefined;
      const stack = target && hostsOf(target.app, target.runtimes);
      const problems: Problem[] = [];
      for (const [entry, route] of await addHiddenRoutes(catalog, options, stack)) {
        if (typeof route === 'string')
          problems.push(refusal(entry, stack ? route : '`routes` names no application in this process'));
        else
          calls.set(
            entry,
            createHiddenCall(entry, route, stack!, async () => reach.routeCaller()),
          );
      }
      if (problems.length > 0) throw new ProjectError(problems);
    },
    of: (entry) => calls.get(entry),
  };
}
