import type { ApplicationWatcher } from '../api/application-watcher.js';
import { watchExpress } from './express/watch.js';
import { watchFastify } from './fastify/watch.js';
import { watchKoa } from './koa/watch.js';
import { watchLoopBack } from './loopback/watch.js';
import { watchNest } from './nest/watch.js';
import { watchTsed } from './tsed/watch.js';

/** Loaded only for `routes.entry`. A framework comes before those that it is built on. */
export const WATCHERS: ApplicationWatcher[] = [
  watchNest,
  watchTsed,
  watchLoopBack,
  watchFastify,
  watchKoa,
  watchExpress,
];
