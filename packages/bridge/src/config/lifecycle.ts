import { ProjectError } from '@class2mcp/core/internal';
import * as z from 'zod';

/** How servers are watched. Times are in milliseconds. */
export interface Lifecycle {
  /** Between heartbeats: 30 s, and a third of that in `warning`. */
  heartbeatMs: number;
  /** For a heartbeat's answer, and for a call to wait for a reconnection: 10 s. */
  timeoutMs: number;
  /** Failed heartbeats in a row that end a connection: 2. */
  failureThreshold: number;
  /** Before the first reconnection: 1 s. It doubles each time, with jitter. */
  backoffMs: number;
  /** 60 s. */
  maxBackoffMs: number;
  /** Failed reconnections before `unreachable`: 10. */
  maxReconnects: number;
  /** Between attempts in `unreachable`: 300 s. */
  unreachableRetryMs: number;
  /** How long `createBridge` waits for slow servers: 15 s. */
  readyMs: number;
}

// A longer timer fires at once.
export const MAX_TIMER_MS = 2 ** 31 - 1;
export const milliseconds = z.number().positive().max(MAX_TIMER_MS);
const delay = z.number().nonnegative().max(MAX_TIMER_MS);

const schema = z.strictObject({
  heartbeatMs: milliseconds.default(30_000),
  timeoutMs: milliseconds.default(10_000),
  failureThreshold: z.int().positive().default(2),
  backoffMs: delay.default(1000),
  maxBackoffMs: delay.default(60_000),
  maxReconnects: z.union([z.int().nonnegative(), z.literal(Infinity)]).default(10),
  unreachableRetryMs: milliseconds.default(300_000),
  readyMs: delay.default(15_000),
});

export function readLifecycle(given: unknown): Lifecycle {
  const result = schema.safeParse(given ?? {});
  if (result.success) return result.data;
  throw new ProjectError(
    result.error.issues.map(({ path, message }) => ({
      code: 'bridge-config-invalid',
      subject: ['lifecycle', ...path.map(String)].join('.'),
      message: `${message}.`,
      fix: `Its options are numbers: ${Object.keys(schema.shape).join(', ')}.`,
    })),
  );
}
