// How an integration finds the application that an entry file makes and exports to nobody. It is not public.

/** The server that an entry asked to listen, with the function that it was given for its requests. */
export interface Listening {
  server: object;
  listener: unknown;
}

export interface ApplicationWatch {
  /** The application whose requests this server takes, if it is one of this framework's. */
  applicationOf(listening: Listening): object | undefined;
  /** Undoes whatever was wrapped in order to see applications being made. */
  stop?(): void;
}

/**
 * Called before the entry runs. If the framework takes no more routes once an application has started, the watcher
 * makes that start wait for `beforeStart`.
 */
export type ApplicationWatcher = (beforeStart: (app: object) => Promise<void>) => ApplicationWatch;
