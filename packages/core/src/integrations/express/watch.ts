import type { ApplicationWatcher } from '../../api/application-watcher.js';

/** An Express application is its server's listener. */
export const watchExpress: ApplicationWatcher = () => ({
  applicationOf: ({ listener }) => (typeof listener === 'function' && 'handle' in listener ? listener : undefined),
});
