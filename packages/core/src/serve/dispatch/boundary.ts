import { AsyncResource } from 'node:async_hooks';
import type { Subject } from './failures.js';
import { onBehalfOf } from './stray-errors.js';

/** Runs the user's code for one call. */
export type Boundary = <T>(work: () => T) => T;

/**
 * Gives a call an async context of its own, which starts as a copy of the request's. Calls that arrive together run in
 * one turn of the event loop, where an `AsyncLocalStorage.enterWith` of one would otherwise be seen by the next.
 */
export function createBoundary(subject: Partial<Subject>): Boundary {
  const scope = new AsyncResource('class2mcp.call');
  return (work) => scope.runInAsyncScope(onBehalfOf<ReturnType<typeof work>>, undefined, subject, work);
}
