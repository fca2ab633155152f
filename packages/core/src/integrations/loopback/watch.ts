import type { ApplicationWatcher } from '../../api/application-watcher.js';
import { watchEmitters } from '../../api/watch-objects.js';

interface Application {
  state: string;
  restServer: { httpServer?: { server: object } };
}

/** A `RestApplication` is an emitter. */
export const watchLoopBack: ApplicationWatcher = () => {
  const apps: Application[] = [];
  const stop = watchEmitters(
    (made) => 'restServer' in made && 'basePath' in made && apps.push(made as Application & typeof made),
  );
  return {
    // Reading `restServer` makes that server, which is too early for an application that is still being set up.
    applicationOf: ({ server }) =>
      apps.find((app) => app.state.startsWith('start') && app.restServer.httpServer?.server === server),
    stop,
  };
};
