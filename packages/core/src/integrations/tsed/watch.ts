import type { ApplicationWatcher } from '../../api/application-watcher.js';
import { hasFunctions } from '../../api/reflection.js';
import { watchAssignments } from '../../api/watch-objects.js';

/** Ts.ED's `PlatformBuilder`. */
interface Platform {
  injector: { providers: Map<unknown, unknown>; get(token: unknown): unknown };
}

/** Ts.ED puts each server in its injector, under the server's class. */
const hasServer = ({ injector }: Platform, server: object): boolean =>
  injector.providers.has(server.constructor) && injector.get(server.constructor) === server;

/**
 * The platform is known by the `startedAt` that its constructor sets. That name is common, so it is watched only from
 * when Ts.ED has made its injector, which sets `resolvedConfiguration`, until the platform has been seen.
 */
export const watchTsed: ApplicationWatcher = () => {
  let platform: Platform | undefined;
  let stop = watchAssignments('resolvedConfiguration', () => {
    stop();
    stop = watchAssignments('startedAt', (made) => {
      if (!hasFunctions(made, 'bootstrap', 'addControllers')) return;
      platform = made as Platform;
      stop();
    });
  });
  return {
    applicationOf: ({ server }) => (platform && hasServer(platform, server) ? platform : undefined),
    stop: () => stop(),
  };
};
