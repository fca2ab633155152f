import type { TasksOptions } from '../../api/options/options.js';
import type { ToolOperation } from '../../call/registry.js';
import type { Terms } from '../kept/records.js';

const HOUR_MS = 3_600_000;

/** For a long call with no `timeoutMs` of its own. */
export const TASK_TIMEOUT_MS = HOUR_MS;

export interface TaskTimes {
  waitMs: number;
  ttlMs: number;
  /** How long to keep a task that is queued or running: long enough to run, and then for its outcome to be fetched. */
  whileRunning(this: void, tool: ToolOperation): Terms;
}

export function resolveTimes({ waitMs = 20_000, ttlMs = HOUR_MS }: TasksOptions = {}): TaskTimes {
  return {
    waitMs,
    ttlMs,
    whileRunning: ({ timeoutMs = 0 }) => ({ ttlMs: Math.max(timeoutMs, TASK_TIMEOUT_MS) + ttlMs, isIdle: false }),
  };
}
