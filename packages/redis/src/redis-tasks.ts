import { ProjectError } from '@class2mcp/core/internal';
import type { TaskQueue } from '@class2mcp/core/internal/run';
import { parseUrl } from './connection.js';

export interface RedisTasksOptions {
  /** How many tasks one node runs at once. 10. */
  concurrency?: number;
}

/**
 * Runs long calls on BullMQ, so that any node can run, answer or cancel one. It connects when the node starts serving.
 *
 * @example
 * ```ts
 * await createMcpApp({ catalog, stateKey: process.env.STATE_KEY, tasks: { queue: redisTasks('redis://localhost:6379') } });
 * ```
 */
export function redisTasks(url: string, { concurrency = 10 }: RedisTasksOptions = {}): object {
  const address = parseUrl(url, 'redisTasks');
  if (!Number.isSafeInteger(concurrency) || concurrency < 1) {
    throw new ProjectError({
      code: 'invalid-option',
      subject: 'redisTasks',
      message: 'Its "concurrency" is not a whole number of at least 1.',
      fix: 'Give the number of tasks that one node may run at once.',
    });
  }
  return {
    open: async (name) => (await import('./task-queue.js')).openTaskQueue(address, name, concurrency),
  } satisfies TaskQueue;
}
