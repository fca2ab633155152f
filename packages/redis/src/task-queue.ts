import { setTimeout as sleep } from 'node:timers/promises';
import { logFailure } from '@class2mcp/core/internal';
import type { OpenTaskQueue } from '@class2mcp/core/internal/run';
import { createClient } from '@redis/client';
import { createNodeRedisClient, Queue, Worker } from 'bullmq';
import { createTaskRecords } from './task-records.js';

const PREFIX = 'class2mcp:queue';
const CONNECT_MS = 3000;
const RETRY_MS = 500;
/** How long a closing node waits for a Redis that does not answer. */
const CLOSE_MS = 3000;

/**
 * A job that fails, or whose node dies, is handed out again. That runs no method twice: the task's record shows that
 * it has begun, and the next node only marks it as failed.
 */
const JOB = { attempts: 10, backoff: { type: 'fixed', delay: 5000 }, removeOnComplete: true, removeOnFail: true };
const WORKER = { lockDuration: 30_000, stalledInterval: 5000, maxStalledCount: 10 };

async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  const done = new AbortController();
  await Promise.race([work.catch(() => {}), sleep(ms, undefined, { signal: done.signal })]);
  done.abort();
}

export async function openTaskQueue(url: URL, name: string, concurrency: number): Promise<OpenTaskQueue> {
  const options = { url: url.href, socket: { connectTimeout: CONNECT_MS, reconnectStrategy: RETRY_MS } };
  // A caller's request fails at once while Redis is down. The worker's commands wait for it to come back.
  const forRequests = createClient({ ...options, disableOfflineQueue: true });
  const forWorker = createClient(options);
  const running = new Set<Promise<void>>();
  let worker: Worker | undefined;
  let stopping: Promise<void> | undefined;
  let isReported = false;

  function report(error: unknown): void {
    if (isReported || stopping) return;
    isReported = true;
    const message = `The task queue in Redis at ${url.host} has failed. No task starts until it is back.`;
    logFailure({ event: 'queue-unavailable', message, error }, decodeURIComponent(url.password));
  }
  forRequests.on('error', report).on('ready', () => (isReported = false));
  await atMost(CONNECT_MS, forRequests.connect());
  const queue = new Queue(name, { connection: createNodeRedisClient(forRequests), prefix: PREFIX }).on('error', report);

  async function stop(): Promise<void> {
    const closing = worker?.close() ?? Promise.resolve();
    // A job that was being fetched at that moment still runs.
    do {
      await Promise.allSettled(running);
      await atMost(CLOSE_MS, closing);
    } while (running.size > 0);
  }

  return {
    records: createTaskRecords((command) => forRequests.sendCommand(command)),
    async add(job) {
      await queue.add('task', job, JOB);
    },
    work(run) {
      const process = ({ data }: { data: string }): Promise<void> => {
        const job = run(data).finally(() => running.delete(job));
        running.add(job);
        return job;
      };
      worker = new Worker(name, process, {
        ...WORKER,
        connection: createNodeRedisClient(forWorker),
        prefix: PREFIX,
        concurrency,
      });
      worker.on('error', report).on('failed', (_, error) => report(error));
    },
    stop: () => (stopping ??= stop()),
    async close() {
      await (stopping ??= stop());
      await atMost(CLOSE_MS, queue.close());
      for (const client of [forRequests, forWorker]) if (client.isOpen) client.destroy();
    },
  };
}
