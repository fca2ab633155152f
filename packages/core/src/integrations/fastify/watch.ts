import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Server } from 'node:http';
import type { ApplicationWatcher } from '../../api/application-watcher.js';

const CHANNEL = 'fastify.initialization';

/** Fastify announces each instance. For `localhost` it opens a second server, which has the same listener. */
export const watchFastify: ApplicationWatcher = () => {
  const apps: { server: Server }[] = [];
  const onMade = (message: unknown): void => void apps.push((message as { fastify: { server: Server } }).fastify);
  subscribe(CHANNEL, onMade);
  return {
    applicationOf: ({ server, listener }) =>
      apps.find((app) => app.server === server || app.server.listeners('request').some((own) => own === listener)),
    stop: () => void unsubscribe(CHANNEL, onMade),
  };
};
